"""What an association table says about the sides."""

from typing import NamedTuple

from opinionkit.records.model import SIGNS
from opinionkit.stance.opinions import SMOOTHING
from opinionkit.stance.paper.associations import DebateCounts


class Separator(NamedTuple):
    """An aspect whose praise or attack points to a side."""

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
    """The best few for each side."""
    ranked = separators(counts)
    return [(side, [each for each in ranked if each.side == side][:most]) for side in counts.debate.names]
