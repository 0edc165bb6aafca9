"""What the reader is taught: a text, its topics, and the right answer."""

import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from opinionkit.stance.reader.questions import NEITHER, OPPOSITE, YES

CLASS_OF = {"for": YES, "against": OPPOSITE, None: NEITHER}
type Stance = int | None
"""A class, or None where the corpus does not say."""


def certain(answer: int) -> list[float]:
    """The probabilities of the three classes when one is known to be right."""
    return [float(each == answer) for each in range(3)]


@dataclass(frozen=True)
class Lesson:
    """One question with its answer: about one topic, a pair, or, with `parent`, about agreeing with another post."""

    text: str
    topics: Sequence[str]
    answer: Sequence[float]
    stances: Sequence[Stance] = (None, None)
    """For a pair, what the writer says of each."""
    deciding: tuple[int, int] | None = None
    """The part of the text that gives the answer, where the rest is known not to."""
    decoys: Sequence[str] = ()
    """Unrelated topics to ask about together with the one."""
    aliases: Sequence[str] = ()
    """A second name for each topic."""
    parent: str | None = None

    @property
    def is_sided(self) -> bool:
        """Whether the text more likely takes a side than not."""
        return self.answer[NEITHER] < 0.5

    def within(self, before: str, after: str) -> Lesson:
        """The lesson with other text around it that does not change the answer."""
        start, end = self.deciding or (0, len(self.text))
        deciding = (len(before) + start, len(before) + end) if self.is_sided else None
        return replace(self, text=before + self.text + after, deciding=deciding)

    def under(self, topics: Sequence[str]) -> Lesson:
        """The text under topics that it is not about."""
        return Lesson(self.text, topics, certain(NEITHER), (NEITHER, NEITHER))

    def opposite(self, topics: Sequence[str]) -> Lesson:
        """The lesson under a topic that says the opposite of its own."""
        return replace(self, topics=topics, answer=[self.answer[each] for each in (OPPOSITE, YES, NEITHER)])

    def about_one(self, rng: random.Random) -> Lesson:
        """A pair's lesson as a question about one of them, if the stance on that one is known."""
        index = rng.randrange(2)
        stance = self.stances[index]
        return (
            self if stance is None else Lesson(self.text, [self.topics[index]], certain(stance), deciding=self.deciding)
        )

    def renamed(self, names: Sequence[str]) -> Lesson:
        """The lesson with other names for its topics, so that the reader can learn no favourites."""
        new_name = {old.lower(): new for old, new in zip(self.topics, names, strict=True)}
        either = "|".join(map(re.escape, sorted(new_name, key=len, reverse=True)))
        pattern = re.compile(rf"(?<!\w)(?:{either})(?=s?(?!\w))", re.IGNORECASE)
        return replace(self, text=pattern.sub(lambda old: new_name[old[0].lower()], self.text), topics=names)


def of_record(record: Mapping[str, Any]) -> Lesson:
    """The lesson of a record with one or two topics and `gold.side`."""
    topics, side = record["topics"], record["gold"]["side"]
    if len(topics) == 1:
        return Lesson(record["text"], topics, certain(CLASS_OF[side]))
    answer = NEITHER if side is None else topics.index(side)
    stances = {YES: (YES, OPPOSITE), OPPOSITE: (OPPOSITE, YES), NEITHER: (NEITHER, NEITHER)}[answer]
    return Lesson(record["text"], topics, certain(answer), stances)


def of_stances(text: str, stances: Mapping[str, int]) -> Lesson:
    """The lesson of a text whose stance on each of two topics is known."""
    first, second = ({YES: 1, OPPOSITE: -1, NEITHER: 0}[stance] for stance in stances.values())
    answer = certain(YES if first > second else OPPOSITE if first < second else NEITHER)
    # Whoever praises both or attacks both often prefers one all the same.
    return Lesson(text, list(stances), [0.2, 0.2, 0.6] if first == second != 0 else answer, list(stances.values()))
