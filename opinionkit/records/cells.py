"""CSV in which users' text stays text when a spreadsheet opens it."""

import re
from collections.abc import Iterable
from typing import Any

from opinionkit.printable import printable
from opinionkit.records.jsonl import encode

_FORMULA = r"\s*(?:[=@]|[+-](?!\d+(?:\.\d+)?\Z))"
# Where the list separator is a semicolon, a spreadsheet starts a cell after each, whatever the quotes.
_BEFORE_FORMULA = re.compile(rf"\A(?=[\t\r]|{_FORMULA})|(?<=[;\t])(?=[=@+-])")
_GUARD = re.compile(rf"\A'(?=[\t\r]|{_FORMULA})|(?<=[;\t])'(?=[=@+-])")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def as_text(value: Any) -> str:
    """A field's value as a cell shows it: a string as it is, nothing for null, and lists and objects as JSON."""
    if isinstance(value, dict | list):
        return encode({"": value})[4:-2].decode()
    return "" if value is None else str(value)


def _cell(value: Any, is_for_terminal: bool) -> str:
    text = _BEFORE_FORMULA.sub("'", as_text(value)) if isinstance(value, str | dict | list) else as_text(value)
    text = printable(text) if is_for_terminal else text
    return '"{}"'.format(text.replace('"', '""')) if _NEEDS_QUOTES.search(text) else text


def csv_lines(rows: Iterable[Iterable[Any]], is_for_terminal: bool = False) -> str:
    """The rows as CSV, with an apostrophe in front of whatever a spreadsheet would run as a formula."""
    return "".join(",".join(_cell(value, is_for_terminal) for value in row) + "\r\n" for row in rows)


def unguarded(value: Any) -> str:
    """The text of a cell that `csv_lines` may have written, without its apostrophes and outer spaces."""
    return _GUARD.sub("", as_text(value)).strip()
