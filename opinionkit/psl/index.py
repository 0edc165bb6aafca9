"""A sorted index over columns of integers."""

from collections.abc import Sequence

import numpy as np

from opinionkit.psl.arrays import Ints

_KEY_LIMIT = 2**63


class Index:
    """Finds rows by their values in some columns, which are all in `range(base)`. Equal rows keep their order."""

    def __init__(self, columns: Sequence[Ints], size: int, base: int) -> None:
        self._base = base
        self._prefixes: dict[int, Ints] = {}
        keys = self._pack(columns, size)
        self.order = keys.argsort(kind="stable")
        self._keys = keys[self.order]
        self._repeats = self._keys[1:] == self._keys[:-1]
        self.is_unique = not self._repeats.any()

    def match(self, columns: Sequence[Ints], size: int) -> tuple[Ints, Ints]:
        """All pairs of a query and a row that agree, as an array of queries and an array of rows."""
        keys = self._pack(columns, size)
        starts = self._keys.searchsorted(keys)
        if self.is_unique and len(self._keys):
            queries = (self._keys.take(starts, mode="clip") == keys).nonzero()[0]
            return queries, self.order[starts[queries]]
        counts = self._keys.searchsorted(keys, side="right") - starts
        queries = np.arange(size).repeat(counts)
        shifts = starts - (counts.cumsum() - counts)
        return queries, self.order[np.arange(len(queries)) + shifts[queries]]

    def count_matches(self, columns: Sequence[Ints], size: int) -> int:
        """The number of pairs that `match` would return."""
        keys = self._pack(columns, size)
        return int((self._keys.searchsorted(keys, side="right") - self._keys.searchsorted(keys)).sum())

    def first_occurrences(self) -> Ints:
        """For each row, the first row that equals it."""
        positions = np.arange(len(self._keys))
        positions[1:][self._repeats] = 0
        firsts = np.empty_like(self.order)
        firsts[self.order] = self.order[np.maximum.accumulate(positions)]
        return firsts

    def _pack(self, columns: Sequence[Ints], size: int) -> Ints:
        if not columns:
            return np.zeros(size, dtype=np.int64)
        keys, span = columns[0], self._base
        for position, column in enumerate(columns[1:]):
            if span * self._base >= _KEY_LIMIT:
                keys, span = self._rank(position, keys)
            keys, span = keys * self._base + column, span * self._base
        return keys

    def _rank(self, position: int, keys: Ints) -> tuple[Ints, int]:
        """Shrink keys that would overflow to their rank among the indexed rows, which are packed first."""
        if position not in self._prefixes:
            self._prefixes[position] = np.append(np.unique(keys), _KEY_LIMIT - 1)
        known = self._prefixes[position]
        ranks = known.searchsorted(keys)
        return np.where(known[ranks] == keys, ranks, len(known) - 1), len(known)
