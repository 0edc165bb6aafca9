"""Which of a row's columns become the record's own fields."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from opinionkit.errors import InputError, RecordError
from opinionkit.records.model import Record, updated
from opinionkit.records.tables import column_key
from opinionkit.records.validation import check_text

# The columns that tools read, whatever their case in the user's file.
_KNOWN = {column_key(name): name for name in ("text", "id", "topics", "debate", "author", "reply_to", "agrees")}


def _names(topic: Any) -> Any:
    """A cell lists a topic's aliases after commas, as --topic does."""
    if not isinstance(topic, str):
        return topic
    names = [name.strip() for name in topic.split(",")]
    return names if len(names) > 1 else names[0]


def _topics(cells: Sequence[Any]) -> Any:
    if len(cells) == 1 and not isinstance(cells[0], str):
        return cells[0]
    return [
        _names(topic) for topic in (cells if len(cells) > 1 else re.split(r"(?i)\svs\.?\s|\sversus\s|[|;]", cells[0]))
    ]


@dataclass(frozen=True)
class Columns:
    text: str = "text"
    id: str | None = None
    topics: Sequence[str] = ()
    """Two columns with a topic each, or one with both, as in "Firefox vs Opera"."""
    gold: str | None = None

    def record(self, row: Mapping[str, Any], is_table: bool) -> Record:
        """The named columns move to their fields, and the others pass through."""
        rest = dict(row)
        by_key = {column_key(name): name for name in reversed(rest)}

        def take(column: str) -> Any:
            if (name := column if column in row else by_key.get(column_key(column))) is None:
                raise (InputError if is_table else RecordError)(
                    f'no column is called "{column}"; the columns are: {", ".join(row)}'
                )
            rest.pop(name, None)
            return row[name]

        own = {"id": take(self.id)} if self.id else {}
        own["text"] = take(self.text)
        topics = [take(column) for column in self.topics]
        label = take(self.gold) if self.gold else ""
        for key, field in _KNOWN.items():
            if by_key.get(key) in rest and field not in rest:
                rest[field] = rest.pop(by_key[key])
        if not topics and isinstance(rest.get("topics"), str):
            topics = [rest.pop("topics")]
        if any(topics):
            own["topics"] = _topics(topics)
        # A blank label is no label. The side of a post that favours neither is written "neither" or "none".
        if label := label.strip() if isinstance(label, str) else label:
            earlier = rest.get("gold")
            own["gold"] = (earlier if isinstance(earlier, dict) else {}) | {"side": label}
        record = updated(cast(Record, rest), **own)
        check_text(record)
        return cast(Record, {name: None for name in ("id", "text") if name in record} | dict(record))
