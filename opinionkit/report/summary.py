"""What the posts of each debate add up to: the tables of op-tally, all at once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from opinionkit.records.made_with import Signatures
from opinionkit.report.marks import is_mistake
from opinionkit.tally.aspects import AspectTable
from opinionkit.tally.groups import Grouped
from opinionkit.tally.holders import HolderTable
from opinionkit.tally.names import WRITER
from opinionkit.tally.posts import Post
from opinionkit.tally.reasons import ReasonTable
from opinionkit.tally.sides import SideTable
from opinionkit.tally.table import Row


@dataclass
class DebateSummary:
    """One debate's totals and rows. `groups` are the rows of `sides` by group."""

    title: str
    posts: int = 0
    labelled: int = 0
    mistakes: int = 0
    sides: list[Row] = field(default_factory=list)
    groups: list[Row] = field(default_factory=list)
    reasons: list[Row] = field(default_factory=list)
    aspects: list[Row] = field(default_factory=list)
    holders: list[Row] = field(default_factory=list)


def lists_by(rows: Sequence[Row], column: str, largest_first: bool = False) -> list[tuple[str | None, list[Row]]]:
    """The rows that share each value of a column. Those of no product, or of the writer, come last."""
    lists: dict[str | None, list[Row]] = defaultdict(list)
    for row in rows:
        lists[row.cells[column]].append(row)
    sizes = {name: sum(row.cells["count"] for row in own) * largest_first for name, own in lists.items()}
    return sorted(lists.items(), key=lambda item: (item[0] in (None, WRITER), -sizes[item[0]]))


class Summary:
    """Counts posts into every table. Rows keep their places in the first `listed` posts."""

    def __init__(self, by: Sequence[str], date_order: str | None, listed: int = 0) -> None:
        self._groups = Grouped(SideTable(listed), by, date_order)
        self.by, self.listed = self._groups.by, listed
        self._tables = {
            "sides": SideTable(),
            "reasons": ReasonTable(listed),
            "aspects": AspectTable(listed),
            "holders": HolderTable(listed),
        }
        self._findings: dict[str | None, DebateSummary] = {}
        self.made_with = Signatures()

    def add(self, post: Post) -> None:
        """Count a post, or raise RecordError and count nothing."""
        if self.by:
            self._groups.add(post)
        for table in self._tables.values():
            table.add(post)
        self.made_with.add(post.record)
        found = self._findings.setdefault(post.title, DebateSummary(post.title or "All posts"))
        found.posts += 1
        found.labelled += post.gold is not None and post.side is not None
        found.mistakes += is_mistake(post)

    def findings(self) -> dict[str | None, DebateSummary]:
        """By the title of each debate, in order of appearance. Call it once, after the last post."""
        for name, table in (self._tables | {"groups": self._groups}).items():
            for row in table.rows():
                getattr(self._findings[row.debate], name).append(row)
        # In news, which has no topics and many holders, the aspects would only repeat the writer's rows.
        if (news := self._findings.get(None)) and 2 * sum(row.cells["holder"] != WRITER for row in news.holders) > len(
            news.holders
        ):
            news.aspects = []
        return self._findings
