"""Reading the side that a label names."""

from collections.abc import Mapping
from typing import Any

from opinionkit.errors import RecordError
from opinionkit.records.validation import gold
from opinionkit.stance.topics import Debate, normalized

_NO_SIDE = frozenset({"", "none", "neither", "null", "neutral", "no side"})
# As stance corpora and surveys write for and against.
_FOR_OR_AGAINST = dict.fromkeys(["favor", "favour", "pro", "support", "agree", "yes"], 0) | dict.fromkeys(
    ["con", "anti", "oppose", "disagree", "no"], 1
)


def side_name(label: Any, debate: Debate | None) -> str | None:
    """A label in a form that can be compared: one of the debate's sides where the topics are known."""
    if label is not None and not isinstance(label, str):
        raise RecordError("a side must be a name or null")
    name = normalized(label or "")
    if debate and name:
        side = debate.side_called(name)
        if side is None and name not in _NO_SIDE:
            side = _FOR_OR_AGAINST.get(name) if len(debate.topics) == 1 else _spelt_otherwise(name, debate)
        if side is not None:
            return debate.sides[side]
        if name not in _NO_SIDE:
            sides = ", ".join(f'"{each}"' for each in debate.sides)
            raise RecordError(f'the label "{label}" matches no side; the sides are {sides} and null')
    return None if name in _NO_SIDE else name


def _spelt_otherwise(name: str, debate: Debate) -> int | None:
    """The topic that the whole label names, as "trains" does "train". "Not trains" names none."""
    mention = next(debate.mentions(name), None)
    is_whole = mention and name[: mention.start] in ("", "the ") and not any(map(str.isalpha, name[mention.end :]))
    return mention.topic if mention and is_whole else None


def gold_side(record: Mapping[str, Any], debate: Debate) -> int | None:
    """The index of the side that a record's `gold.side` names."""
    name = side_name(gold(record, "side"), debate)
    return None if name is None else debate.sides.index(name)
