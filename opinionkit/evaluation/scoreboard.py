"""Counting records by group, and laying out their scores."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from opinionkit.evaluation.bootstrap import RecordCounts, scores
from opinionkit.evaluation.task import Counts, Task
from opinionkit.printable import printable
from opinionkit.records.lookup import find_field

NO_GROUP = "null"


def group_name(record: Mapping[str, Any], path: str) -> str | None:
    """The value of a field, as the name of the record's group. None when the record lacks the field."""
    try:
        value = find_field(record, path)
    except KeyError:
        return None
    return NO_GROUP if value is None else str(value).strip()


class Scoreboard:
    """The counts of one or two runs, for all the records and for each group of them."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._tallies: dict[str | None, tuple[RecordCounts, RecordCounts]] = defaultdict(
            lambda: (RecordCounts(), RecordCounts())
        )

    def add(self, group: str | None, counts: Counts, other: Counts | None) -> None:
        """Add a record's counts, and in a paired test those of the other run."""
        for name in {None, group}:
            self._tallies[name][0].add(counts)
            if other is not None:
                self._tallies[name][1].add(other)

    def results(self, resamples: int, seed: int) -> dict[str, Any] | None:
        """The scores of all the records and, under `groups`, of each group. None when there were no records."""
        for tally in self._tallies.get(None, ()):
            self._task.check(tally.names)
        blocks = {
            name: {
                "records": tally.records,
                "metrics": scores(self._task, tally, other if other.records else None, resamples, seed),
            }
            for name, (tally, other) in self._tallies.items()
        }
        groups = {name: blocks[name] for name in sorted(name for name in blocks if name is not None)}
        return blocks[None] | ({"groups": groups} if groups else {}) if blocks else None


def table_lines(results: Mapping[str, Any]) -> Iterator[str]:
    """The lines of the table that op-eval prints."""
    for title, block in [*results.get("groups", {}).items(), ("all", results)]:
        yield f"{printable(title)} ({block['records']:,} records)"
        for name, score in block["metrics"].items():
            line = f"  {name:<25} {score['value']:.4f}"
            line += f"  [{score['low']:.4f}, {score['high']:.4f}]" if "low" in score else ""
            yield line + (
                f"  other {score['other']:.4f}  {score['difference']:+.4f}  p = {score['p']:.3f}"
                if "p" in score
                else ""
            )
    yield printable(results["signature"])
