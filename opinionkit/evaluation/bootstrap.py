"""Scores with seeded bootstrap intervals, and a paired test between two runs."""

from array import array
from collections import defaultdict
from collections.abc import Collection

import numpy as np

from opinionkit.evaluation.task import Column, Counts, Task

type Score = dict[str, float]


class RecordCounts:
    """Each record's counts, kept compactly so that they can be resampled."""

    def __init__(self) -> None:
        self.records = 0
        self._columns: dict[str, array[float]] = {}

    def add(self, counts: Counts) -> None:
        """Add one record's counts. A count that it lacks is zero."""
        for name in counts.keys() - self._columns.keys():
            self._columns[name] = array("d", bytes(8 * self.records))
        for name, column in self._columns.items():
            column.append(counts.get(name, 0))
        self.records += 1

    @property
    def names(self) -> Collection[str]:
        """The counts that any record had."""
        return self._columns.keys()

    def metrics(self, task: Task, resamples: int, seed: int) -> dict[str, Column]:
        """Each metric on all the records, and then on each resample. Equal seeds draw the same records."""
        rng = np.random.default_rng(seed)
        table = np.array(list(self._columns.values())).reshape(-1, self.records)
        draws = (
            np.bincount(rng.integers(self.records, size=self.records), minlength=self.records) for _ in range(resamples)
        )
        sums = np.array([table.sum(1), *(table @ draw for draw in draws)])
        return task.metrics(defaultdict(lambda: np.zeros(len(sums)), zip(self._columns, sums.T, strict=True)))


def scores(task: Task, tally: RecordCounts, other: RecordCounts | None, resamples: int, seed: int) -> dict[str, Score]:
    """Each metric that these records can measure, with its 95% interval and its difference from the other run."""
    theirs = other.metrics(task, resamples, seed) if other else {}
    results = {}
    for name, values in tally.metrics(task, resamples, seed).items():
        if np.isnan(values[0]):
            continue
        score = {"value": values[0]}
        if len(drawn := values[1:][~np.isnan(values[1:])]):
            score["low"], score["high"] = np.percentile(drawn, [2.5, 97.5])
        if name in theirs and not np.isnan(theirs[name][0]):
            gaps = values - theirs[name]
            # Two-sided: how often a resample's gap strays from the observed gap by as much as that strays from zero.
            extreme = (np.abs(gaps[1:] - gaps[0]) >= abs(gaps[0]) - 1e-12).sum()
            score |= {"other": theirs[name][0], "difference": gaps[0], "p": (extreme + 1) / (resamples + 1)}
        results[name] = {key: float(value) for key, value in score.items()}
    return results
