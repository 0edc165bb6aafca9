"""A scoring task: each record gives counts, and every metric is a function of their sums."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Counts = dict[str, float]
type Column = NDArray[np.float64]
type Totals = Mapping[str, Column]
"""Each count's sum, once for each resample. A count that no record has is zero."""


@dataclass(frozen=True)
class Task:
    """`count` gives the counts of one record, and `metrics` the scores from their sums."""

    count: Callable[[Mapping[str, Any]], Counts]
    metrics: Callable[[Totals], dict[str, Column]]
    check: Callable[[Collection[str]], None] = lambda _: None
    """Given the names of all the records' counts, raises InputError if a score would mean nothing."""


def mean_of_known(scores: Sequence[Column], resamples: int) -> Column:
    """For each resample, the mean of the scores that are not NaN."""
    stacked = np.reshape(scores, (len(scores), resamples))
    return ratio(np.nansum(stacked, 0), np.isfinite(stacked).sum(0, dtype=np.float64))


def ratio(part: Column, whole: Column) -> Column:
    """NaN where there is nothing to measure."""
    return part / np.where(whole > 0, whole, np.nan)


def precision_recall(prefix: str, right: Column, guessed: Column, wanted: Column) -> dict[str, Column]:
    """Precision, recall and F1, under names that start with the prefix."""
    return {
        f"{prefix}precision": ratio(right, guessed),
        f"{prefix}recall": ratio(right, wanted),
        f"{prefix}f1": ratio(2 * right, guessed + wanted),
    }
