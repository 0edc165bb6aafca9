"""The integer linear program that chooses sides (Somasundaran and Wiebe 2009, section 3.3), with links added.

The paper gives each opinion j two binary variables with x_j + y_j = 1 (equation 7), and ties them to those of the
opinion before (equations 8 and 9). Substituting those equalities leaves one variable for a post with two sides, and
one more for each further side.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SCALE = 10_000
"""Weights are whole numbers of this fraction, so that a tie is exact and the solver's tolerances decide nothing."""
# A limit on work and not on time gives the same answer on every machine.
_MOST_BRANCHES = 300


class Link(NamedTuple):
    """`weight` is gained when two nodes are on the same side. It is negative for nodes that should differ."""

    first: int
    second: int
    weight: float


def value(scores: NDArray[np.float64], links: Sequence[Link], sides: Sequence[int]) -> float:
    """What the program maximises: the chosen sides' scores, and the weights of the links within one side."""
    same = math.fsum(link.weight for link in links if sides[link.first] == sides[link.second])
    return math.fsum(scores[np.arange(len(scores)), sides]) + same


def solve(
    scores: NDArray[np.float64], links: Sequence[Link] = (), start: Sequence[int] = (), seconds: float = math.inf
) -> list[int]:
    """The best side that CBC finds for each row of scores. It is never worse than `start`."""
    if not len(scores):
        return []
    import mip

    start = list(start) or scores.argmax(1).tolist()
    model = mip.Model(sense=mip.MINIMIZE, solver_name=mip.CBC)
    model.verbose, model.threads, model.max_mip_gap = 0, 1, 0
    costs = np.round((scores[:, :1] - scores[:, 1:]) * SCALE).tolist()
    variables = [[model.add_var(obj=cost, var_type=mip.BINARY) for cost in row] for row in costs]
    # Side 0 is chosen when no other is. CBC needs at least one row.
    for row in variables if scores.shape[1] > 2 else variables[:1]:
        model += mip.xsum(row) <= 1
    chosen = [[1 - mip.xsum(row), *row] for row in variables] if links else []
    for link in links:
        broken = model.add_var(obj=round(abs(link.weight) * SCALE), ub=1)
        for first, second in zip(chosen[link.first], chosen[link.second], strict=True):
            model += broken >= (first - second if link.weight > 0 else first + second - 1)
    if links:
        model.start = [
            (variable, float(side == index))
            for row, side in zip(variables, start, strict=True)
            for index, variable in enumerate(row, 1)
        ]
    model.optimize(max_seconds=seconds, max_nodes=_MOST_BRANCHES)
    found = start
    if model.num_solutions:
        found = [sum(index * round(variable.x) for index, variable in enumerate(row, 1)) for row in variables]
    # A model and its solver refer to each other, so CBC's memory would pile up until a garbage collection.
    model.solver = None
    return found if value(scores, links, found) > value(scores, links, start) + 0.5 / SCALE else start
