"""Reading the side that a label names."""

from collections.abc import Mapping
from typing import Any

from opinionkit.errors import RecordError
from opinionkit.records.validation import gold
from opinionkit.stance.topics import Debate, normalized

_NO_SIDE = frozenset({"", "none", "neither", "null"})


def side_name(label: Any, debate: Debate | None) -> str | None:
    """A label in a form that can be compared: the topic's own name where the topics are known."""
    if label is not None and not isinstance(label, str):
        raise RecordError("a side must be a topic's name or null")
    name = normalized(label or "")
    if debate and name:
        side = debate.side_called(name)
        side = debate.side_named(name) if side is None else side
        if side is not None:
            return debate.names[side]
        if name not in _NO_SIDE:
            raise RecordError('the side "{}" is neither "{}" nor "{}"'.format(label, *debate.names))
    return None if name in _NO_SIDE else name


def gold_side(record: Mapping[str, Any], debate: Debate) -> int | None:
    name = side_name(gold(record, "side"), debate)
    return None if name is None else debate.names.index(name)
