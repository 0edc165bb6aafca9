"""The learned tagger: opinion expressions, their targets, and each target's polarity in context."""

from collections.abc import Iterator

import numpy as np

from opinionkit.files import FilePath
from opinionkit.neural.inputs import DISTANCE_BUCKETS
from opinionkit.neural.network import Floats, network, softmax
from opinionkit.opinions.linking import link_features
from opinionkit.records.model import Opinion, Polarity, Sentence, opinion_at, span, target_at
from opinionkit.records.tree import Forest
from opinionkit.syntax.passage import Passage

OUTSIDE, BEGIN, INSIDE = range(3)
CLASSES: list[Polarity] = ["positive", "negative", "neutral"]
UNPAIRED = len(CLASSES)
# Chosen on development data.
_LEAST_TAG = 0.5
_PARSE_WEIGHT = 1.0
_LEAST_LOG_ODDS = 2.0


def _runs(scores: Floats) -> list[slice]:
    chances = softmax(scores)
    runs: list[slice] = []
    for atom in np.flatnonzero(1 - chances[:, OUTSIDE] > _LEAST_TAG).tolist():
        if runs and runs[-1].stop == atom and chances[atom, INSIDE] > chances[atom, BEGIN]:
            runs[-1] = slice(runs[-1].start, atom + 1)
        else:
            runs.append(slice(atom, atom + 1))
    return runs


class Tagger:
    def __init__(self, model: FilePath | None) -> None:
        self._network = network("tagger", model)
        self._link_weights: dict[str, float] = self._network.details["links"]

    def __call__(self, text: str, sentence: Sentence, forest: Forest) -> Iterator[Opinion]:
        passage = Passage(text, sentence["start"], sentence["end"])
        for first, window in passage.windows(self._network.vocabulary):
            outputs = self._network(window)
            expressions, targets = _runs(outputs["expression"]), _runs(outputs["target"])
            expression_spans, target_spans = (
                [span(text, passage.starts[first + run.start], passage.ends[first + run.stop - 1]) for run in runs]
                for runs in (expressions, targets)
            )
            links = link_features(forest, expression_spans, target_spans)
            for expression, place in zip(expressions, expression_spans, strict=True):
                polarities = [self._polarity(outputs, expression, target, next(links)) for target in targets]
                paired = [target_at(each, its) for each, its in zip(target_spans, polarities, strict=True) if its]
                alone = CLASSES[outputs["polarity"][expression.start].argmax()]
                yield opinion_at(text, place["start"], place["end"]) | {
                    "polarity": paired[0]["polarity"] if paired else alone,
                    "targets": paired,
                    "rule": "tagger",
                }

    def _polarity(
        self, outputs: dict[str, Floats], expression: slice, target: slice, link: list[str]
    ) -> Polarity | None:
        """None when the encoder and the parse together think that the two do not belong to each other."""
        first, second = outputs["pair_from"][expression, None], outputs["pair_to"][None, target]
        scores = self._network.pair_scores("pair", first, second, DISTANCE_BUCKETS[expression, target]).mean((0, 1))
        by_parse = sum(self._link_weights.get(feature, 0) for feature in link)
        log_odds = scores[:UNPAIRED].max() - scores[UNPAIRED] + _PARSE_WEIGHT * by_parse
        return CLASSES[scores[:UNPAIRED].argmax()] if log_odds > _LEAST_LOG_ODDS else None
