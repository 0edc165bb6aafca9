"""The best dependency tree for a table of scores."""

import numpy as np
from numpy.typing import NDArray

from opinionkit.neural.network import Floats

_NEVER = -1e9


def _cycle(heads: list[int]) -> list[int]:
    """Some cycle of heads that does not reach node 0."""
    reached_from = [0] * len(heads)
    for first in range(1, len(heads)):
        node = first
        while node and not reached_from[node]:
            reached_from[node], node = first, heads[node]
        if node and reached_from[node] == first:
            cycle = [node]
            while heads[cycle[-1]] != node:
                cycle.append(heads[cycle[-1]])
            return cycle
    return []


def _arborescence(scores: NDArray[np.float64]) -> NDArray[np.int64]:
    """Chu-Liu/Edmonds, with `scores[dependent, head]` and node 0 as the root."""
    heads: NDArray[np.int64] = scores.argmax(1)
    cycle = np.array(_cycle(heads.tolist()))
    if not len(cycle):
        return heads
    rest = np.setdiff1d(np.arange(len(scores)), cycle)
    entering = scores[cycle][:, rest] - scores[cycle, heads[cycle]][:, None]
    leaving = scores[rest][:, cycle]
    contracted = np.block([[scores[rest][:, rest], leaving.max(1)[:, None]], [entering.max(0), _NEVER]])
    *outer, entry = _arborescence(contracted)
    for i, head in enumerate(outer):
        heads[rest[i]] = rest[head] if head < len(rest) else cycle[leaving[i].argmax()]
    heads[cycle[entering[:, entry].argmax()]] = rest[entry]
    return heads


def best_tree(scores: Floats) -> list[int]:
    """1-based heads with exactly one root, from `scores[dependent, head]` whose diagonal scores the root."""
    heads = [0 if head == word else head + 1 for word, head in enumerate(scores.argmax(1).tolist())]
    if heads.count(0) == 1 and not _cycle([0, *heads]):
        return heads
    table = np.full((len(scores) + 1,) * 2, _NEVER)
    table[1:, 1:] = scores
    np.fill_diagonal(table, _NEVER)
    root = (scores.diagonal() - scores.max(1)).argmax()
    table[root + 1] = _NEVER
    table[root + 1, 0] = 0
    return list(_arborescence(table)[1:].tolist())
