"""Which of a row's columns become the record's own fields."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from opinionkit.errors import RecordError
from opinionkit.records.lookup import column_key, find_field, find_name, listed_fields
from opinionkit.records.model import Record, retired, updated
from opinionkit.records.validation import check_text

# The columns that tools read, whatever their case in the user's file.
_KNOWN = {column_key(name): name for name in ("text", "id", "topics", "debate", "author", "reply_to", "agrees")}
_BETWEEN_TOPICS = re.compile(r"(?i)\svs\.?\s|\sversus\s|[|;]")


class MissingColumnError(RecordError):
    """A row lacks a column that the user named."""


def _stripped(cell: Any) -> Any:
    return cell.strip() if isinstance(cell, str) else cell


def _is_blank(cell: Any) -> bool:
    return _stripped(cell) in (None, "", [])


def _names(topic: Any) -> Any:
    """A cell lists a topic's aliases after commas, as --topic does."""
    if not isinstance(topic, str):
        return topic
    names = [name.strip() for name in topic.split(",")]
    return names if len(names) > 1 else names[0]


def _topics(cells: Sequence[Any], claims: Sequence[Any]) -> list[Any]:
    """A lone cell may hold all the topics. A blank cell is no topic, so debates may differ in their number."""
    if len(cells) == 1 and not claims:
        if isinstance(cells[0], list):
            return cells[0]
        cells = _BETWEEN_TOPICS.split(cells[0]) if isinstance(cells[0], str) else cells
    return [topic for topic in (*map(_names, cells), *map(_stripped, claims)) if not _is_blank(topic)]


def _holds_records(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_holds_records, value.values()))
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


@dataclass(frozen=True)
class Columns:
    """The columns that the user named. In JSON, a name may be a dotted path."""

    text: str = "text"
    id: str | None = None
    topic: Sequence[str] = ()
    """Columns with a topic each, or one with all of them, as in "Firefox vs Opera"."""
    claim: Sequence[str] = ()
    """Columns with a topic each that is never split."""
    gold: str | None = None
    fixed_topics: Sequence[Sequence[str]] | None = None
    """The names of each topic, for every record, whatever its columns say."""

    def record(self, row: Mapping[str, Any]) -> Record:
        """A row as a record. Named columns move to their fields, or are copied if nested; the others pass through."""
        rest = dict(row)

        def take(column: str) -> Any:
            try:
                value = find_field(row, column)
            except KeyError:
                remedy = "; --records names a list of records" if _holds_records(row) else ""
                raise MissingColumnError(
                    f'no column is called "{column}"; the columns are: {listed_fields(row)}{remedy}'
                ) from None
            if (name := column if column in row else find_name(row, column)) is not None:
                rest.pop(name, None)
            return value

        own = {"id": take(self.id)} if self.id else {}
        own["text"] = take(self.text)
        cells, claims = list(map(take, self.topic)), list(map(take, self.claim))
        label = take(self.gold) if self.gold else None
        for name in list(rest):
            if (field := _KNOWN.get(column_key(name))) and field not in rest:
                rest[field] = rest.pop(name)
        record = cast(Record, rest)
        if self.fixed_topics:
            own["topics"] = [list(names) if len(names) > 1 else names[0] for names in self.fixed_topics]
        elif cells or claims:
            record = retired(record, ["topics"])
        elif isinstance(rest.get("topics"), str):
            cells = [rest.pop("topics")]
        if topics := _topics(cells, claims):
            own["topics"] = topics
        # A blank label is no label. The side of a post that favours neither is written "neither" or "none".
        if not _is_blank(label):
            earlier = rest.get("gold")
            own["gold"] = (earlier if isinstance(earlier, dict) else {}) | {"side": _stripped(label)}
        record = updated(record, **own)
        check_text(record)
        return cast(Record, {name: None for name in ("id", "text") if name in record} | dict(record))
