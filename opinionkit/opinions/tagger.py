"""The learned tagger: opinion expressions, their targets, and each target's polarity in context."""

from collections.abc import Iterator

import numpy as np

from opinionkit.files import FilePath
from opinionkit.neural.inputs import DISTANCE_BUCKETS
from opinionkit.neural.network import Floats, network
from opinionkit.opinions.linking import link_features
from opinionkit.probability import softmax
from opinionkit.records.model import Opinion, Polarity, Sentence, Span, opinion_at, span, target_at
from opinionkit.records.tree import Forest
from opinionkit.syntax.passage import Passage

OUTSIDE, BEGIN, INSIDE = range(3)
CLASSES: list[Polarity] = ["positive", "negative", "neutral"]
UNPAIRED = len(CLASSES)
_NEVER_AT_AN_EDGE = {"expression": {"CCONJ"}, "target": {"ADP", "AUX", "CCONJ", "DET", "PUNCT"}}
_NEVER_ALONE = {"expression": {"AUX", "DET", "PRON"}, "target": set()}
# Chosen on development data.
_LEAST_TAG = 0.5
_PARSE_WEIGHT = 1.0
_LEAST_LOG_ODDS = 2.0


def _runs(scores: Floats) -> list[slice]:
    probabilities = softmax(scores)
    runs: list[slice] = []
    for token in np.flatnonzero(1 - probabilities[:, OUTSIDE] > _LEAST_TAG).tolist():
        if runs and runs[-1].stop == token and probabilities[token, INSIDE] > probabilities[token, BEGIN]:
            runs[-1] = slice(runs[-1].start, token + 1)
        else:
            runs.append(slice(token, token + 1))
    return runs


def _whole_words(
    runs: list[slice], role: str, text: str, forest: Forest, passage: Passage, first: int
) -> list[tuple[slice, Span]]:
    """Each run of tokens with its span, widened to whole words and less any that it cannot start or end with."""
    found: list[tuple[slice, Span]] = []
    for run in runs:
        nodes = forest.nodes({"start": passage.starts[first + run.start], "end": passage.ends[first + run.stop - 1]})
        kept = [node for node in nodes if node.upos not in _NEVER_AT_AN_EDGE[role]]
        says_something = any(node.upos not in _NEVER_ALONE[role] for node in kept)
        if says_something and not (found and kept[0].start < found[-1][1]["end"]):
            found.append((run, span(text, kept[0].start, kept[-1].end)))
    return found


class Tagger:
    def __init__(self, model: FilePath | None) -> None:
        self._network = network("tagger", model)
        self._link_weights: dict[str, float] = self._network.details["links"]

    def __call__(self, text: str, sentence: Sentence, forest: Forest) -> Iterator[Opinion]:
        passage = Passage(text, sentence["start"], sentence["end"])
        for first, window in passage.windows(self._network.vocabulary):
            outputs = self._network(window)
            expressions, targets = (
                _whole_words(_runs(outputs[role]), role, text, forest, passage, first)
                for role in ("expression", "target")
            )
            links = link_features(forest, [place for _, place in expressions], [place for _, place in targets])
            for expression, place in expressions:
                polarities = [(each, self._polarity(outputs, expression, run, next(links))) for run, each in targets]
                paired = [target_at(each, polarity) for each, polarity in polarities if polarity]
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
