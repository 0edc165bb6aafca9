"""Array types and the few array idioms that the engine shares."""

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Ints = NDArray[np.int64]
type Mask = NDArray[np.bool_]


def sum_by(groups: Ints, values: Floats, count: int) -> Floats:
    """Sum each group strictly left to right. Pairwise or BLAS sums would round differently in another batch."""
    return np.bincount(groups, values, count).astype(np.float64, copy=False)


def max_by(groups: Ints, values: Floats, count: int) -> Floats:
    """The largest value of each group, and at least 0."""
    largest = np.zeros(count)
    np.maximum.at(largest, groups, values)
    return largest


def renumber(kept: Mask) -> Ints:
    """The position that each kept item has once the others are removed."""
    positions: Ints = kept.cumsum(dtype=np.int64) - 1
    return positions
