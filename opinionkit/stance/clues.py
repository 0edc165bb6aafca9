"""Pieces of evidence for a side, and what a method makes of them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from opinionkit.probability import softmax
from opinionkit.records.model import Record, Span
from opinionkit.stance.topics import Debate

type Vector = NDArray[np.float64]
type Spans = Sequence[tuple[int, int]]


@dataclass(slots=True)
class Clue:
    """One piece of evidence, which adds its strength to the score of a side."""

    kind: str
    side: int
    strength: float
    place: Span | None = None
    target: Span | None = None
    is_conceded: bool = False
    post: object = None
    """The id of the other post that a clue from the thread comes from."""

    def scaled(self, factor: float) -> Clue:
        """The clue with its strength multiplied."""
        return replace(self, strength=self.strength * factor)


def summed(clues: Sequence[Clue], debate: Debate) -> Vector:
    """The score that some clues give each side."""
    scores = np.zeros(len(debate.sides))
    for clue in clues:
        scores[clue.side] += clue.strength
    return scores


@dataclass
class Judgement:
    """What a method says of one post."""

    debate: Debate
    scores: Vector
    """For each side, the log of its probability given that the post takes one, up to a constant."""
    sidedness: float
    """The probability that the post takes any side."""
    clues: list[Clue] = field(default_factory=list)
    stances: Sequence[str | None] = ()
    """What the writer says of each topic. Empty when the post cannot be read at all."""
    confidence: float | None = None
    """A method's own measure, where that is not the best side's probability."""

    def shares(self) -> Vector:
        """The probability of each side, given that the post takes one."""
        return softmax(self.scores)

    def side(self) -> int | None:
        """The likeliest side, unless taking none is likelier or two sides tie."""
        second, first = np.sort(self.shares())[-2:]
        is_likeliest = first > second and first * self.sidedness > 1 - self.sidedness
        return int(self.scores.argmax()) if is_likeliest else None


class Method(ABC):
    """One way of judging posts."""

    def check(self, record: Record, debate: Debate) -> None:  # noqa: B027
        """Raise RecordError if the method cannot judge this post."""

    @abstractmethod
    def judge(self, records: Sequence[Record], debates: Sequence[Debate], repeated: Sequence[Spans]) -> list[Judgement]:
        """Judge each post alone. `repeated` has the spans that each copies from earlier posts."""

    def agreement(self, replies: Sequence[tuple[Record, Record, Debate, Spans]]) -> list[Vector]:
        """For each reply with its parent, the probabilities that it agrees, disagrees, or does neither."""
        return [np.array([0.0, 0.0, 1.0])] * len(replies)
