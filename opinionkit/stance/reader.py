"""The reader: a cross-encoder that reads a post beside its two topics."""

import math
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from opinionkit.files import FilePath
from opinionkit.neural.network import Floats, network, softmax
from opinionkit.records.model import span
from opinionkit.stance.clues import Clue
from opinionkit.stance.reading import Statement, names_as_written, pages, question, statements
from opinionkit.stance.topics import Debate

# Asking with the topics the other way round doubles the cost, and changes only answers that are closer than this.
_SURE_LOG_ODDS = 2.0
# Nor does it often give a side to a page whose log-odds of taking one are below this.
_SURELY_NEITHER = -1.0
_MOST_SENTENCES = 3


@dataclass
class Reading:
    clues: list[Clue]
    sidedness: float
    """Log-odds that the post takes a side at all."""


@dataclass
class _PageReading:
    page: list[Statement]
    log_odds: float
    sidedness: float
    deciding: Floats


class Reader:
    def __init__(self, model: FilePath | None, must_choose: bool = False) -> None:
        self._network, self._must_choose = network("reader", model), must_choose

    def __call__(self, text: str, debate: Debate) -> Reading | None:
        """None when the text has no words."""
        names = names_as_written(text, debate)
        readings = [
            self._read(page, names) for page in pages(statements(self._network.vocabulary, text, debate, names))
        ]
        if not readings:
            return None
        # However many pages of a long post are off the subject, they must not drown the one that is on it.
        most_sided = max(readings, key=lambda reading: reading.sidedness)
        counted = [reading for reading in readings if reading.sidedness > 0] or [most_sided]
        total = sum(reading.sidedness for reading in counted)
        clues = [
            clue.scaled(reading.sidedness / total if len(counted) > 1 else 1)
            for reading in counted
            for clue in _clues(text, reading)
        ]
        return Reading(clues, most_sided.sidedness)

    def _ask(self, page: list[Statement], names: list[str], first: int) -> tuple[Floats, Floats]:
        outputs, arrays = self._network(question(self._network.vocabulary, page, names, first)), self._network.arrays
        verdict = arrays["verdict.weight"] @ np.maximum(outputs["pooled"][0], 0) + arrays["verdict.bias"]
        return verdict, softmax(outputs["deciding"][1:])[:, 1]

    def _read(self, page: list[Statement], names: list[str]) -> _PageReading:
        verdict, deciding = self._ask(page, names, 0)
        may_take_side = self._must_choose or _sidedness(verdict) > _SURELY_NEITHER
        if may_take_side and abs(verdict[0] - verdict[1]) < _SURE_LOG_ODDS:
            verdict = (verdict + self._ask(page, names, 1)[0][[1, 0, 2]]) / 2
        return _PageReading(page, float(verdict[0] - verdict[1]), _sidedness(verdict), deciding)


def _sidedness(verdict: Floats) -> float:
    first, second, neither = verdict.tolist()
    return float(math.log(math.exp(first) + math.exp(second)) - neither)


def _clues(text: str, reading: _PageReading) -> list[Clue]:
    """The page's verdict, shared among the writer's sentences that the reader marks as deciding."""
    ends = accumulate(len(statement.pieces) for statement in reading.page)
    marked = [
        (float(reading.deciding[end - len(statement.pieces) : end].mean()) + 1e-6, statement)
        for statement, end in zip(reading.page, ends, strict=True)
    ]
    marked = [item for item in marked if not item[1].is_quoted] or marked
    marked.sort(key=lambda item: -item[0])
    best = [item for item in marked[:_MOST_SENTENCES] if item[0] > marked[0][0] / 2]
    scale = abs(reading.log_odds) / sum(mark for mark, _ in best)
    return [
        Clue("reader", int(reading.log_odds < 0), mark * scale, span(text, each.start, each.end)) for mark, each in best
    ]
