"""A user's own list of reasons."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from opinionkit.errors import InputError, RecordError
from opinionkit.files import FilePath, display_name, read_text
from opinionkit.records.cells import unguarded
from opinionkit.records.importing import format_of, read_rows
from opinionkit.records.lookup import find_name
from opinionkit.stance.labels import side_name
from opinionkit.stance.topics import Debate, normalized

_COLUMNS = ("reason", "point", "key_point", "label", "text")
_BULLET = re.compile(r"^(?:[-*\u2022]|\d{1,3}[.)])\s+")


class _Point(NamedTuple):
    label: str
    side: str = ""
    debate: str = ""


def _read(path: FilePath) -> Iterator[_Point]:
    if format_of(path) in (None, "text"):
        lines = (line.strip() for line in read_text(path).split("\n"))
        yield from (_Point(_BULLET.sub("", line)) for line in lines if not line.startswith("# "))
        return
    for line, row in read_rows(path, *_COLUMNS):
        if not (label := next((name for column in _COLUMNS if (name := find_name(row, column))), None)):
            raise InputError(f'{line}: there is no "reason"')
        names = label, find_name(row, "side"), find_name(row, "debate")
        yield _Point(*(unguarded(row[name]) if name else "" for name in names))


def _is_for(point: _Point, debate: Debate, side: str) -> bool:
    try:
        return not point.side or side_name(point.side, debate) == side
    except RecordError as error:
        warnings.warn(f"the points of one side are left out: {error}", stacklevel=1)
        return False


class Points:
    """Reasons from a list, from a text file with one on each line, or from a table that may give side and debate."""

    def __init__(self, given: FilePath | Iterable[str]) -> None:
        if isinstance(given, str | os.PathLike):
            found, name = _read(given), display_name(given)
        else:
            found, name = map(_Point, given), "points"
        self._points = [point._replace(label=label) for point in found if (label := " ".join(point.label.split()))]
        if not self._points:
            raise InputError(f"{name}: there are no reasons in it")

    def of(self, debate_field: str, debate: Debate, side: str) -> list[str]:
        """The reasons that a post of this debate and side may give."""
        titles = {"", *map(normalized, (debate_field, debate.title, f"{debate_field}: {debate.title}"))}
        points = [point for point in self._points if normalized(point.debate) in titles]
        if not points:
            warnings.warn(f'no point is for "{debate.title}"; check their column "debate"', stacklevel=1)
        return list(dict.fromkeys(point.label for point in points if _is_for(point, debate, side)))
