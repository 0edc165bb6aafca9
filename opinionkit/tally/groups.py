"""Dividing a table by fields of the posts."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any, NamedTuple

from opinionkit.errors import InputError, RecordError
from opinionkit.methods import DATE_ORDERS, PERIODS
from opinionkit.records.cells import as_text
from opinionkit.records.lookup import column_key, find_field, listed_fields
from opinionkit.records.stage import check_choice
from opinionkit.tally.dates import has_either_order, period
from opinionkit.tally.posts import Post
from opinionkit.tally.table import Group, Row, Table


class By(NamedTuple):
    """A field to group by, and for a date, the period."""

    written: str
    field: str
    unit: str | None

    @classmethod
    def parse(cls, written: str) -> By:
        """From `FIELD` or `FIELD:month`."""
        field, _, unit = written.rpartition(":")
        return cls(written, field, unit.lower()) if field and unit.lower() in PERIODS else cls(written, written, None)

    def name(self, value: Any, is_day_first: bool) -> str | None:
        """The group of a value. A blank one has none."""
        if not (text := as_text(value).strip()):
            return None
        try:
            return period(text, self.unit, is_day_first) if self.unit else text
        except RecordError as error:
            raise RecordError(f'"{self.field}": {error}') from None


class Grouped:
    """A table whose posts are divided by some fields.

    01/02/2024 can be read two ways. Without a `date_order` both are counted, until a date such as 13/02/2024 decides.
    """

    def __init__(self, table: Table, by: Sequence[str] = (), date_order: str | None = None) -> None:
        self.by = [By.parse(each) for each in dict.fromkeys(by) if column_key(each) != "debate"]
        self.columns = table.columns
        self._is_order_open = date_order is None
        is_day_first = date_order is not None and check_choice("date order", date_order, DATE_ORDERS) == "dmy"
        self._tables = {is_day_first: table}
        self._doubt: str | None = None
        self._unseen, self._fields = set(self.by), ""

    def _value(self, post: Post, by: By) -> Any:
        try:
            value = find_field(post.record, by.field)
        except KeyError:
            self._fields = self._fields or listed_fields(post.record)
            return None
        self._unseen.discard(by)
        return post.side if by.field == "side" and post.side else value

    def add(self, post: Post) -> None:
        """Count a post in its group. Raises RecordError for a date that cannot be read."""
        values = [(by, self._value(post, by)) for by in self.by]
        if self._is_order_open and any(by.unit and has_either_order(value) for by, value in values):
            self._tables[True], self._is_order_open = deepcopy(self._tables[False]), False
        groups: dict[bool, Group] = {}
        errors = []
        for order in self._tables:
            try:
                groups[order] = tuple(by.name(value, order) for by, value in values)
            except RecordError as error:
                errors.append(error)
        if not groups:
            raise errors[0]
        if errors:
            self._tables = {order: self._tables[order] for order in groups}
        elif len(set(groups.values())) > 1:
            self._doubt = self._doubt or next(value for by, value in values if by.unit and has_either_order(value))
        for order, table in self._tables.items():
            table.add(post, groups[order])

    def rows(self, top: int | None = None) -> list[Row]:
        """The table's rows. Raises InputError when no post had a field, or when its dates can be read two ways."""
        for by in self.by:
            if by in self._unseen and self._fields:
                hint = f"; the periods are: {', '.join(PERIODS)}" if ":" in by.field else ""
                raise InputError(f'no record has a field "{by.field}"; the fields are: {self._fields}{hint}')
        if self._doubt and len(self._tables) > 1:
            raise InputError(f'"{self._doubt}" may have the day first or the month; give --date-order dmy or mdy')
        return next(iter(self._tables.values())).rows(top)

    @property
    def group_columns(self) -> list[str]:
        """The name of each `--by` as a column."""
        return [f"by_{by.written}" if by.written in self.columns else by.written for by in self.by]

    def flat(self, row: Row) -> dict[str, Any]:
        """A row as one dict."""
        return {"debate": row.debate, **dict(zip(self.group_columns, row.group, strict=True)), **row.cells}
