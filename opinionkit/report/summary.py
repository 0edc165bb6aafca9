"""What the posts of one debate add up to, and what an association table says."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from opinionkit.records.model import SIGNS
from opinionkit.report.posts import NO_SIDE, Post, holder_name, is_asserted
from opinionkit.stance.opinions import SMOOTHING
from opinionkit.stance.paper.associations import DebateCounts
from opinionkit.stance.topics import normalized

UNSORTED = "all posts"
Stances = Counter[tuple[str, str]]
"""Counts of (aspect, polarity)."""


def leading(stances: Stances, most: int) -> list[tuple[str, int, int]]:
    """The most mentioned aspects, each with how often it was praised and attacked."""
    totals: Counter[str] = Counter()
    for (aspect, _), count in stances.items():
        totals[aspect] += count
    return [
        (aspect, stances[aspect, "positive"], stances[aspect, "negative"]) for aspect, _ in totals.most_common(most)
    ]


@dataclass
class Summary:
    posts: int = 0
    labelled: int = 0
    mistakes: int = 0
    sides: Counter[str] = field(default_factory=Counter)
    aspects: dict[str, Stances] = field(default_factory=lambda: defaultdict(Counter))
    """By the side of the post."""
    holders: dict[str, Stances] = field(default_factory=lambda: defaultdict(Counter))

    def add(self, post: Post) -> None:
        self.posts += 1
        if post.side is not None:
            for name in post.debate.names if post.debate else ():
                self.sides.setdefault(name, 0)
            self.sides[post.side] += 1
            self.labelled += post.gold is not None
            self.mistakes += post.is_mistake
        for opinion, target in post.pairs():
            if SIGNS[target["polarity"]] and (aspect := post.aspect(target)):
                if is_asserted(opinion):
                    self.aspects[post.side or UNSORTED][aspect, target["polarity"]] += 1
                if holder := holder_name(opinion):
                    self.holders[normalized(holder)][aspect, target["polarity"]] += 1

    def shares(self) -> list[tuple[str, int]]:
        return sorted(self.sides.items(), key=lambda item: (item[0] == NO_SIDE, normalized(item[0])))

    def aspects_by_side(self, most: int) -> list[tuple[str, list[tuple[str, int, int]]]]:
        return [
            (side, leading(self.aspects[side], most))
            for side in sorted(self.aspects, key=normalized)
            if side != NO_SIDE
        ]

    def leading_holders(self, most: int) -> list[tuple[str, int, list[tuple[str, int, int]]]]:
        ranked = sorted(self.holders.items(), key=lambda item: -item[1].total())[:most]
        return [(holder, stances.total(), leading(stances, 4)) for holder, stances in ranked]


class Separator(NamedTuple):
    side: str
    target: str
    polarity: str
    lean: float
    sightings: int


def separators(counts: DebateCounts) -> list[Separator]:
    """The aspects by how well they tell the sides apart: the smoothed difference of w and u, as op-side uses it."""
    found = []
    for (target, polarity), seen in counts.near.items():
        first, second = counts.support(target, polarity, SMOOTHING)
        if first != second and SIGNS[polarity] and counts.debate.side_called(target) is None:
            found.append(
                Separator(
                    counts.debate.names[second > first], target, polarity, round(abs(first - second), 4), seen.total()
                )
            )
    return sorted(found, key=lambda each: (-each.lean, each.target, each.polarity))


def separators_by_side(counts: DebateCounts, most: int) -> list[tuple[str, list[Separator]]]:
    ranked = separators(counts)
    return [(side, [each for each in ranked if each.side == side][:most]) for side in counts.debate.names]
