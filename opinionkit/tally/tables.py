"""The tables by name, and the functions that the Python API offers for them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from opinionkit.files import FilePath
from opinionkit.methods import SAMPLE_SIZE
from opinionkit.records.lookup import column_key
from opinionkit.records.stage import check_choice
from opinionkit.stance.topics import TopicNames
from opinionkit.tally.aspects import AspectTable
from opinionkit.tally.groups import Grouped
from opinionkit.tally.holders import HolderTable
from opinionkit.tally.labels import Labels
from opinionkit.tally.posts import PostReader
from opinionkit.tally.reasons import ReasonTable
from opinionkit.tally.sample import SampleTable
from opinionkit.tally.sides import SideTable
from opinionkit.tally.table import Row, Table

TABLES: dict[str, type[Table]] = {
    "sides": SideTable,
    "reasons": ReasonTable,
    "aspects": AspectTable,
    "holders": HolderTable,
}
type Records = Iterable[Mapping[str, Any]]
type Rows = list[dict[str, Any]]


class Tally:
    """One table from records: `add` each, then ask for the `rows`."""

    def __init__(
        self,
        table: Table,
        by: Sequence[str] = (),
        date_order: str | None = None,
        topics: TopicNames | None = None,
        labels: FilePath | None = None,
    ) -> None:
        with_opinions = "opinions" in table.needs
        self._read, self._check = PostReader(topics, Labels(labels) if labels else None, with_opinions), table.check
        self.grouped = Grouped(table, [by] if isinstance(by, str) else by, date_order)
        grouped_by = {column_key(each.field.partition(".")[0]) for each in self.grouped.by}
        self.unread = set() if with_opinions else {"sentences", "opinions"} - grouped_by
        """The large fields that the table does not use."""

    def add(self, record: Mapping[str, Any]) -> None:
        """Count a record. Raises RecordError when it cannot be used."""
        post = self._read(record)
        self._check(post)
        self.grouped.add(post)

    def rows(self, top: int | None = None) -> list[Row]:
        """The finished table."""
        self._read.finish()
        return self.grouped.rows(top)

    def __call__(self, records: Records, top: int | None = None) -> Rows:
        for record in records:
            self.add(record)
        return list(map(self.grouped.flat, self.rows(top)))


def tabulate(
    table: str,
    records: Records,
    *,
    by: Sequence[str] = (),
    date_order: str | None = None,
    topics: TopicNames | None = None,
    labels: FilePath | None = None,
    top: int | None = None,
) -> Rows:
    """The rows that op-tally writes for the table "sides", "reasons", "aspects" or "holders", each as a dict."""
    return Tally(TABLES[check_choice("table", table, TABLES)](), by, date_order, topics, labels)(records, top)


def draw_sample(records: Records, size: int = SAMPLE_SIZE, *, seed: int = 0, topics: TopicNames | None = None) -> Rows:
    """The rows that op-tally sample writes: `size` random posts of each debate, with a blank `side` to fill in."""
    return Tally(SampleTable(size, seed), topics=topics)(records)
