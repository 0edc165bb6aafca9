"""Choosing the sides of many linked authors: exact reductions, a good start, and then CBC on what is left."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import combinations, islice

import numpy as np

from opinionkit.stance.clues import Vector
from opinionkit.stance.ilp import Link, solve
from opinionkit.stance.threads.beliefs import Beliefs, both_ways

type Neighbours = dict[int, dict[int, float]]
# CBC solves a block of this size in a fraction of a second. On a whole forum it would not finish its first relaxation.
_BLOCK_NODES, _BLOCK_LINKS = 40, 90
_MOST_BLOCKS = 40
_ANNEALINGS, _ANNEALING_STEPS = 4, 1000
_TOLERANCE = 1e-9


def neighbours_of(count: int, links: Sequence[Link]) -> Neighbours:
    """For each node, the weight of its link to each other. No two links may join the same nodes."""
    neighbours: Neighbours = {node: {} for node in range(count)}
    for first, second, weight in links:
        neighbours[first][second] = neighbours[second][first] = weight
    return neighbours


def groups_of(neighbours: Neighbours) -> Iterator[list[int]]:
    """The connected groups."""
    seen: set[int] = set()
    for first in neighbours:
        if first not in seen:
            seen.add(first)
            group = [first]
            for member in group:
                group += [other for other in neighbours[member] if other not in seen]
                seen.update(neighbours[member])
            yield group


def _reduce(scores: Vector, neighbours: Neighbours) -> list[tuple[int, int | None, float]]:
    """Take out, in place, each node whose best side no neighbours can change, or that has only one neighbour.

    Returns them in order, each with the neighbour that it must wait for and their link's weight.
    """
    removed: list[tuple[int, int | None, float]] = []
    waiting, same = deque(neighbours), np.eye(scores.shape[1])
    while waiting:
        if (linked := neighbours.get(node := waiting.popleft())) is None:
            continue
        runner_up, best = sorted(scores[node].tolist())[-2:]
        if best - runner_up >= sum(map(abs, linked.values())):
            removed.append((node, None, 0))
            for other, weight in linked.items():
                scores[other, scores[node].argmax()] += weight
        elif len(linked) == 1:
            ((other, weight),) = linked.items()
            removed.append((node, other, weight))
            scores[other] += (scores[node] + weight * same).max(1)
        else:
            continue
        for other in neighbours.pop(node):
            del neighbours[other][node]
            waiting.append(other)
    return removed


class _Search:
    """Improves the sides of the nodes in `neighbours`. No step makes them worse."""

    def __init__(self, scores: Vector, neighbours: Neighbours, sides: list[int]) -> None:
        self.scores, self.neighbours, self.sides = scores, neighbours, sides

    def given_others(self, node: int, free: Sequence[int] = ()) -> list[float]:
        scores: list[float] = self.scores[node].tolist()
        for other, weight in self.neighbours[node].items():
            if other not in free:
                scores[self.sides[other]] += weight
        return scores

    def value(self, group: Sequence[int]) -> float:
        """The objective of a connected group. Each link is seen from both ends."""
        chosen = ((node, self.sides[node]) for node in group)
        return float(sum(self.scores[node, side] + self.given_others(node)[side] for node, side in chosen) / 2)

    def climb(self, group: Sequence[int]) -> None:
        """Swap two sides in the whole group, or move one node, for as long as that helps."""
        is_better = True
        while is_better:
            is_better = False
            for first, second in combinations(range(self.scores.shape[1]), 2):
                swap = {first: second, second: first}
                old = [self.sides[node] for node in group]
                new = [swap.get(side, side) for side in old]
                if self.scores[group, new].sum() > self.scores[group, old].sum() + _TOLERANCE:
                    for node, side in zip(group, new, strict=True):
                        self.sides[node] = side
            for node in group:
                scores = self.given_others(node)
                if max(scores) > scores[self.sides[node]] + _TOLERANCE:
                    self.sides[node], is_better = scores.index(max(scores)), True

    def blocks(self, group: Sequence[int]) -> Iterator[list[int]]:
        """Connected blocks of the group, grown from the nodes whose sides are least clear."""
        clarity = {node: np.ptp(sorted(self.given_others(node))[-2:]) for node in group}
        links_allowed, left = _BLOCK_LINKS * 2 // self.scores.shape[1], set(group)
        for first in sorted(group, key=clarity.__getitem__):
            block: list[int] = []
            border, links = {first} & left, 0
            while border and len(block) < _BLOCK_NODES and links < links_allowed:
                node = min(border, key=lambda node: (clarity[node], node))
                links += sum(other in self.neighbours[node] for other in block)
                block.append(node)
                left.remove(node)
                border = (border | self.neighbours[node].keys()) & left
            if len(block) > 1:
                yield block

    def solve_block(self, block: list[int], seconds: float) -> None:
        links = [
            Link(i, j, weight)
            for (i, first), (j, second) in combinations(enumerate(block), 2)
            if (weight := self.neighbours[first].get(second))
        ]
        scores = np.array([self.given_others(node, block) for node in block])
        for node, side in zip(block, solve(scores, links, [self.sides[node] for node in block], seconds), strict=True):
            self.sides[node] = side


def _annealed(scores: Vector, links: Sequence[Link], seed: int) -> list[int]:
    """Sides from simulated annealing, in which a fifth of the nodes choose again at each step."""
    rng, (senders, receivers, weights) = np.random.default_rng(seed), both_ways(links)
    sides, count = scores.argmax(1), scores.shape[1]
    for temperature in np.geomspace(6, 0.2, _ANNEALING_STEPS) * np.abs(weights).mean():
        chosen = np.flatnonzero(rng.random(len(scores)) < 0.2)
        pulls = np.bincount(receivers * count + sides[senders], weights, scores.size).reshape(scores.shape)
        sides[chosen] = ((scores + pulls)[chosen] + rng.gumbel(0, temperature, (len(chosen), count))).argmax(1)
    return list(sides.tolist())


def _starts(scores: Vector, links: Sequence[Link], deadline: float) -> Iterator[list[int]]:
    """Belief propagation is quick, but strong links can trap it; annealing gets out."""
    yield Beliefs(scores, links).totals(scores).argmax(1).tolist()
    for seed in range(_ANNEALINGS if len(links) > _BLOCK_LINKS else 0):
        if time.monotonic() < deadline:
            yield _annealed(scores, links, seed)


def best_sides(scores: Vector, links: Sequence[Link], seconds: float) -> tuple[list[int], bool]:
    """A side for each node, and whether the search ended within its time."""
    deadline = time.monotonic() + seconds
    scores, neighbours = scores.copy(), neighbours_of(len(scores), links)
    removed = _reduce(scores, neighbours)
    left = [link for link in links if link.first in neighbours and link.second in neighbours]
    search, *others = (_Search(scores, neighbours, start) for start in _starts(scores, left, deadline))
    is_in_time = True
    for group in groups_of(neighbours):
        for each in (search, *others):
            each.climb(group)
        best = max((search, *others), key=lambda each: each.value(group))
        for node in group:
            search.sides[node] = best.sides[node]
        for block in islice(search.blocks(group), _MOST_BLOCKS):
            if is_in_time := (remaining := deadline - time.monotonic()) > 0:
                search.solve_block(block, remaining)
        search.climb(group)
    for node, other, weight in reversed(removed):
        if other is not None:
            scores[node, search.sides[other]] += weight
        search.sides[node] = int(scores[node].argmax())
    return search.sides, is_in_time
