"""What the readers behind op-import share: a file's decoded lines, and the rows that they make of them."""

import codecs
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from opinionkit.errors import InputError
from opinionkit.files import FilePath, display_name, open_text
from opinionkit.records.jsonl import MAX_LINE_BYTES

BOM = "\ufeff"
ENCODING_REMEDY = "name its encoding with --encoding, such as cp1252 or utf-16"
# A byte that does not decode is read as one of these surrogates.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_LINE_END = re.compile("\r\n?|\n")


@dataclass(slots=True)
class Row:
    """One record's part of a file: a row of a table, a JSON value, or a post."""

    number: int
    """Its first line."""
    source: str
    """As it stands in the file, less its last line end."""
    cells: Sequence[str] = ()
    fields: dict[str, Any] = field(default_factory=dict)
    problem: str = ""
    """Why it cannot be used, if it cannot."""


def read_lines(path: FilePath, encoding: str, keeps_line_ends: bool) -> Iterator[str]:
    """A file's lines. A byte that does not decode stays in its line, for `undecoded` to find."""
    name, misread_mark = display_name(path), codecs.BOM_UTF8.decode(encoding, "replace")
    with open_text(path, encoding, ENCODING_REMEDY, "surrogateescape", "" if keeps_line_ends else None) as stream:
        for number, line in enumerate(iter(partial(stream.readline, MAX_LINE_BYTES), ""), 1):
            if len(line) == MAX_LINE_BYTES:
                raise InputError(f"{name}:{number}: the line is longer than {MAX_LINE_BYTES >> 20} MB")
            if misread_mark not in (BOM, "") and line.startswith(misread_mark):
                raise InputError(f"{name}:{number}: this is marked as UTF-8, not {encoding}; leave out --encoding")
            if number == 1 and ("\0" in line or line.startswith("\udcff\udcfe")):
                raise InputError(
                    f"{name}: this is not {encoding} text; for UTF-16 give --encoding utf-16, and for a spreadsheet "
                    "--from xlsx"
                )
            yield line


def undecoded(text: str, number: int) -> tuple[int, str] | None:
    """The line and a description of the first byte that is no text, in a text that starts on line `number`."""
    if not (found := _NOT_TEXT.search(text)):
        return None
    number += len(_LINE_END.findall(text, 0, found.start()))
    if found[0] == "\0":
        return number, "the line has a NUL byte, which is no text"
    return (
        number,
        f"the byte {ord(found[0]) & 0xFF:#x} is not in the encoding that the file was read with; {ENCODING_REMEDY}",
    )
