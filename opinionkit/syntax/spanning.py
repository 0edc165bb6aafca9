"""The best dependency tree for a table of scores."""

import numpy as np
from numpy.typing import NDArray

from opinionkit.neural.network import Floats
from opinionkit.records.tree import cycle

_NEVER = -1e9


def _arborescence(scores: NDArray[np.float64]) -> NDArray[np.int64]:
    """Chu-Liu/Edmonds, with `scores[dependent, head]` and node 0 as the root."""
    heads: NDArray[np.int64] = scores.argmax(1)
    ring = np.array(cycle(heads[1:].tolist()))
    if not len(ring):
        return heads
    rest = np.delete(np.arange(len(scores)), ring)
    entering = scores[ring][:, rest] - scores[ring, heads[ring]][:, None]
    leaving = scores[rest][:, ring]
    contracted = np.block([[scores[rest][:, rest], leaving.max(1)[:, None]], [entering.max(0), _NEVER]])
    *outer, entry = _arborescence(contracted)
    for i, head in enumerate(outer):
        heads[rest[i]] = rest[head] if head < len(rest) else ring[leaving[i].argmax()]
    heads[ring[entering[:, entry].argmax()]] = rest[entry]
    return heads


def best_tree(scores: Floats) -> list[int]:
    """1-based heads with exactly one root, from `scores[dependent, head]` whose diagonal scores the root."""
    heads = [0 if head == word else head + 1 for word, head in enumerate(scores.argmax(1).tolist())]
    if heads.count(0) == 1 and not cycle(heads):
        return heads
    table = np.full((len(scores) + 1,) * 2, _NEVER)
    table[1:, 1:] = scores
    np.fill_diagonal(table, _NEVER)
    root = (scores.diagonal() - scores.max(1)).argmax()
    table[root + 1] = _NEVER
    table[root + 1, 0] = 0
    return list(_arborescence(table)[1:].tolist())
