"""The learned tagger: opinion expressions, their targets, and each target's polarity in context."""

from collections.abc import Iterator

import numpy as np

from opinionkit.files import FilePath
from opinionkit.neural.inputs import DISTANCE_BUCKETS
from opinionkit.neural.network import Floats, network, softmax
from opinionkit.records.model import Opinion, Polarity, Sentence, opinion_at, span, target_at
from opinionkit.syntax.passage import Passage

OUTSIDE, BEGIN, INSIDE = range(3)
CLASSES: list[Polarity] = ["positive", "negative", "neutral"]
UNPAIRED = len(CLASSES)


def _runs(scores: Floats) -> list[slice]:
    chances = softmax(scores)
    runs: list[slice] = []
    for atom in np.flatnonzero(chances[:, OUTSIDE] < 0.5).tolist():
        if runs and runs[-1].stop == atom and chances[atom, INSIDE] > chances[atom, BEGIN]:
            runs[-1] = slice(runs[-1].start, atom + 1)
        else:
            runs.append(slice(atom, atom + 1))
    return runs


class Tagger:
    def __init__(self, model: FilePath | None) -> None:
        self._network = network("tagger", model)

    def __call__(self, text: str, sentence: Sentence) -> Iterator[Opinion]:
        passage = Passage(text, sentence["start"], sentence["end"])
        for first, window in passage.windows(self._network.vocabulary):

            def located(run: slice, first: int = first) -> tuple[int, int]:
                return passage.starts[first + run.start], passage.ends[first + run.stop - 1]

            outputs = self._network(window)
            candidates = _runs(outputs["target"])
            for expression in _runs(outputs["expression"]):
                classes = [self._pair_class(outputs, expression, candidate) for candidate in candidates]
                paired = [(run, CLASSES[i]) for run, i in zip(candidates, classes, strict=True) if i != UNPAIRED]
                yield opinion_at(text, *located(expression)) | {
                    "polarity": paired[0][1] if paired else CLASSES[outputs["polarity"][expression.start].argmax()],
                    "targets": [target_at(span(text, *located(run)), polarity) for run, polarity in paired],
                    "rule": "tagger",
                }

    def _pair_class(self, outputs: dict[str, Floats], expression: slice, target: slice) -> int:
        first, second = outputs["pair_from"][expression, None], outputs["pair_to"][None, target]
        chances = softmax(self._network.pair_scores("pair", first, second, DISTANCE_BUCKETS[expression, target]))
        mean = chances.mean((0, 1))
        return UNPAIRED if mean[UNPAIRED] > 0.5 else int(mean[:UNPAIRED].argmax())
