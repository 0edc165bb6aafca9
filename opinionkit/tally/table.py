"""What the tables have in common."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar

from opinionkit.records.validation import require
from opinionkit.tally.posts import Post

_DIGITS = re.compile(r"\d+")

type Group = tuple[str | None, ...]
"""A post's value for each `--by`."""
type Place = tuple[int, int, int]
"""A post's number, and the start and end of a sentence in it."""


@dataclass
class Row:
    """A row's debate, group and own columns."""

    debate: str | None
    group: Group
    cells: dict[str, Any]
    places: dict[str, list[Place]] = field(default_factory=dict)
    """For a column that counts posts, where they say so."""


def natural_order(names: Iterable[str | None]) -> list[Any]:
    """A sort key that puts 9 before 10, ignores case, and puts None last."""
    return [(name is None, _DIGITS.sub(lambda run: run[0].zfill(30), name or "").casefold(), name) for name in names]


class Table(ABC):
    """Counts posts as they come. It keeps places only for the first `listed` posts, which a page will show."""

    columns: ClassVar[tuple[str, ...]]
    needs: ClassVar[tuple[str, ...]]
    """The fields that a record must have."""
    ranked_within: ClassVar[tuple[str, ...]] = ()
    """The columns that, with debate and group, divide the rows into lists that each start with the commonest."""

    def __init__(self, listed: int = 0) -> None:
        self.listed = listed

    def check(self, post: Post) -> None:
        """Raise RecordError if a post lacks what this table counts. `add` passes over such a post."""
        require(post.record, *self.needs)

    @abstractmethod
    def add(self, post: Post, group: Group = ()) -> None:
        """Count a post."""

    @abstractmethod
    def _rows(self) -> Iterator[Row]:
        """The rows, in their order within each debate and group."""

    def rows(self, top: int | None = None) -> list[Row]:
        """The rows, by debate and group, with at most `top` of each ranked list."""
        ordered = sorted(self._rows(), key=lambda row: natural_order([row.debate, *row.group]))
        seen: Counter[tuple[Any, ...]] = Counter()
        kept = []
        for row in ordered:
            key = row.debate, row.group, *(row.cells[column] for column in self.ranked_within)
            seen[key] += 1
            if top is None or seen[key] <= top:
                kept.append(row)
        return kept
