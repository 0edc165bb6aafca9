"""What a post's opinions say about its side, before any weights."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from opinionkit.records.markup import quotations
from opinionkit.records.model import SIGNS, Opinion, Record, Regions, Span, Target, span
from opinionkit.stance.associations import DebateCounts, target_key
from opinionkit.stance.topics import Debate
from opinionkit.syntax.pronouns import is_first_person

# A pair that was seen once counts for a tenth of one that is always on the same side.
SMOOTHING = 9

Table = tuple[DebateCounts, bool]
"""A debate's counts, and whether their sides are in the other order than the post's."""


@dataclass(slots=True)
class Clue:
    kind: str
    side: int
    strength: float
    place: Span | None = None
    target: Span | None = None
    is_conceded: bool = False
    post: object = None
    """The id of the other post that a clue from the thread comes from."""

    @property
    def signed(self) -> float:
        """The strength, positive for side 0 and negative for side 1."""
        return -self.strength if self.side else self.strength

    def scaled(self, factor: float) -> "Clue":
        return replace(self, strength=self.strength * factor)


def is_someone_elses(opinion: Opinion) -> bool:
    source = opinion.get("source")
    if not source or source["kind"] == "writer":
        return False
    return bool(source.get("quoted")) or not is_first_person(source["text"])


def _clue(record: Record, opinion: Opinion, target: Target, kind: str, side: int, strength: float = 1) -> Clue:
    """A conceded opinion counts for the other side (section 3.4)."""
    is_conceded, text = opinion.get("conceded", False), record["text"]
    places = span(text, opinion["start"], opinion["end"]), span(text, target["start"], target["end"])
    return Clue(kind, side ^ is_conceded, strength, *places, is_conceded)


def _favoured(side: int, target: Target) -> int:
    return side if target["polarity"] == "positive" else 1 - side


def _mined_support(target: Target, table: Table, smoothing: float = 0) -> tuple[float, float]:
    counts, is_swapped = table
    first, second = counts.support(target_key(target, counts.debate)[0], target["polarity"], smoothing)
    return (second, first) if is_swapped else (first, second)


def paper_clues(record: Record, debate: Debate, method: str, table: Table | None) -> Iterator[Clue]:
    """OpTopic and OpPMI count opinions (equations 10 and 11); OpPr looks up w and u (equations 2 and 3)."""
    for opinion in record["opinions"]:
        if is_someone_elses(opinion):
            continue
        for target in opinion.get("targets", ()):
            if table and method == "prob":
                for side, strength in enumerate(_mined_support(target, table)):
                    if strength:
                        yield _clue(record, opinion, target, "association", side, strength)
            elif SIGNS[target["polarity"]]:
                noun, named = target_key(target, debate)
                if named is not None:
                    yield _clue(record, opinion, target, "opinion", _favoured(named, target))
                elif table and method == "pmi" and (closer := table[0].closer_topic(noun)) is not None:
                    yield _clue(record, opinion, target, "related", _favoured(closer ^ table[1], target))


def opinion_clues(record: Record, debate: Debate, table: Table | None) -> Iterator[Clue]:
    """The writer's own opinions about a topic, its parts, and the aspects that go with it."""
    quoted = Regions((quotation.start, quotation.end) for quotation in quotations(record["text"]))
    for opinion in record["opinions"]:
        if is_someone_elses(opinion) or quoted.hold(opinion["start"]):
            continue
        for target in opinion.get("targets", ()):
            if not SIGNS[target["polarity"]]:
                continue
            for kind, meant in (
                ("opinion", target),
                ("reference", target.get("refers_to")),
                ("aspect", target.get("owner")),
            ):
                if meant and (side := debate.side_named(meant["text"])) is not None:
                    yield _clue(record, opinion, target, kind, _favoured(side, target))
                    break
            else:
                first, second = _mined_support(target, table, SMOOTHING) if table else (0, 0)
                if first != second:
                    yield _clue(record, opinion, target, "association", int(second > first), abs(first - second))
