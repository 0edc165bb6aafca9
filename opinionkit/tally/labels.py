"""Labels that people gave in a spreadsheet, joined to posts by id."""

import re
import unicodedata
import warnings
from collections import defaultdict
from dataclasses import dataclass

from opinionkit.errors import InputError, RecordError
from opinionkit.files import FilePath, display_name
from opinionkit.records.cells import unguarded
from opinionkit.records.lookup import find_name, listed
from opinionkit.stance.topics import normalized

_LABEL_COLUMNS = ("gold_side", "gold.side", "gold", "label", "side")
_WHOLE_NUMBER = re.compile(r"0*(\d+)(?:\.0)?")
_LONG_NUMBER = re.compile(r"\d{16,}|\d(?:[.,]\d+)?[eE]\+\d+")


@dataclass
class Label:
    """A row that has a label. Its `debate` and `text` are empty when the file has no such column."""

    place: str
    side: str
    debate: str
    text: str
    is_taken: bool = False


def _letters(text: str) -> str:
    """Enough of a text to know it by after a spreadsheet has saved it."""
    return re.sub("[^a-zA-Z0-9]", "", unicodedata.normalize("NFKD", text[:2000]))[:200]


def _key(identity: str, text: str) -> tuple[str, str]:
    """Spreadsheets drop an id's leading zeros, and round one of over 15 digits, which the text must then stand for."""
    if text and _LONG_NUMBER.fullmatch(identity):
        return "", text
    return (number[1] if (number := _WHOLE_NUMBER.fullmatch(identity)) else identity), ""


class Labels:
    """A table with the columns `id` and `side`. Each label goes to one post, and a blank cell is no label."""

    def __init__(self, path: FilePath) -> None:
        self._name = display_name(path)
        self._labels: dict[tuple[str, str], list[Label]] = defaultdict(list)
        from opinionkit.records.importing import read_rows

        rows = read_rows(path, "id")
        names = dict.fromkeys(name for _, row in rows for name in row)
        columns = [name for each in _LABEL_COLUMNS if (name := find_name(names, each))]
        if rows and not columns:
            raise InputError(f'{self._name}: no column is called "side" or "label"; the columns are: {listed(names)}')
        column = next((name for name in columns if any(unguarded(row.get(name)) for _, row in rows)), None)
        if column is None:
            raise InputError(f'{self._name}: no row has a label; fill in the column "side", with "none" for no side')
        wanted = [column, *(find_name(names, each) or each for each in ("id", "debate", "text"))]
        for line, row in rows:
            side, identity, debate, text = (unguarded(row.get(name)) for name in wanted)
            if side:
                self._add(identity, Label(str(line), side, normalized(debate), _letters(text)))
        if blanks := sum(not unguarded(row.get(column)) for _, row in rows):
            warnings.warn(
                f'{self._name}: {blanks} of {len(rows)} rows have no label and are left out; write "none" for no side',
                stacklevel=1,
            )

    def _add(self, identity: str, label: Label) -> None:
        if "e+" in identity.lower() and _LONG_NUMBER.fullmatch(identity) and not label.text:
            raise InputError(f'{label.place}: a spreadsheet rounded the id to {identity}; keep the column "text" too')
        key = _key(identity, label.text)
        for other in self._labels[key] if key[0] else ():
            if (other.debate, other.text) == (label.debate, label.text):
                if normalized(other.side) != normalized(label.side):
                    raise InputError(f"{label.place}: the id {identity} has another label at {other.place}")
                return
        self._labels[key].append(label)

    def take(self, identity: str, title: str | None, text: str) -> Label | None:
        """The label of a post, if it has one."""
        found = self._labels.get(_key(identity, ""))
        if not found and _LONG_NUMBER.fullmatch(identity):
            found = self._labels.get(_key(identity, _letters(text)))
        for label in found or ():
            is_in_debate = label.debate in ("", normalized(title or ""))
            if is_in_debate and not label.is_taken and label.text in ("", _letters(text)):
                label.is_taken = True
                return label
            if label.is_taken and is_in_debate and not label.text:
                raise RecordError(f'{label.place}: several posts have the id {identity}; add a column "text"')
        return None

    def finish(self) -> None:
        """Warn of labels that no post took. If that is all of them, raise InputError."""
        labels = [label for same in self._labels.values() for label in same]
        left = [label for label in labels if not label.is_taken]
        if len(left) == len(labels):
            raise InputError(f"{self._name}: no row has the id, debate and text of any post; are these their labels?")
        if left:
            message = f"{len(left)} of {len(labels)} labels match no post by id, debate and text"
            warnings.warn(f"{message}; the first is at {left[0].place}", stacklevel=1)
