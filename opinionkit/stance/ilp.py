"""The integer linear program that chooses sides (Somasundaran and Wiebe 2009, section 3.3).

The paper gives each opinion j two binary variables with x_j + y_j = 1 (equation 7), and ties them to those of the
opinion before (equations 8 and 9). Substituting those equalities leaves one variable for a post, y, whose coefficient
is the sum of u less the sum of w.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

SCALE = 10_000
"""Weights are whole numbers of this fraction, so that a tie is exact and the solver's tolerances decide nothing."""


class Link(NamedTuple):
    """A soft constraint: `weight` is lost unless two variables are on the same side, or on opposite ones."""

    first: int
    second: int
    is_same: bool
    weight: int


def own_sides(margins: Sequence[int]) -> list[int]:
    """The optimum when there are no links."""
    return [int(margin < 0) for margin in margins]


def solve(margins: Sequence[int], links: Sequence[Link] = (), seconds: float = math.inf) -> tuple[list[int], bool]:
    """The best side for each variable, given its margin for side 0, and whether the answer is proven best."""
    if not margins:
        return [], True
    import mip

    model = mip.Model(sense=mip.MINIMIZE, solver_name=mip.CBC)
    model.verbose = 0
    model.threads = 1
    model.max_mip_gap = 0
    sides = [model.add_var(obj=margin, var_type=mip.BINARY) for margin in margins]
    for link in links:
        broken = model.add_var(obj=link.weight, ub=1)
        difference = sides[link.first] - (sides[link.second] if link.is_same else 1 - sides[link.second])
        model += broken >= difference
        model += broken >= -difference
    if not links:
        # CBC needs a row. This one holds whatever is chosen.
        model += sides[0] <= 1
    status = model.optimize(max_seconds=seconds)
    chosen = [round(side.x) for side in sides] if model.num_solutions else own_sides(margins)
    # A model and its solver refer to each other, so CBC's memory would pile up until a garbage collection.
    model.solver = None
    return chosen, status == mip.OptimizationStatus.OPTIMAL
