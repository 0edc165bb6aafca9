"""The files that people have, as records."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, TextIO

from opinionkit.errors import InputError, RecordError
from opinionkit.files import FilePath, display_name, open_text
from opinionkit.records.columns import Columns
from opinionkit.records.conllu import read_conllu
from opinionkit.records.jsonl import MAX_LINE_BYTES, Line, decode
from opinionkit.records.model import Record
from opinionkit.records.mpqa import read_mpqa
from opinionkit.records.tables import column_key, read_table

_SUFFIXES = {
    "csv": "csv",
    "tsv": "tsv",
    "tab": "tsv",
    "json": "json",
    "jsonl": "jsonl",
    "ndjson": "jsonl",
    "txt": "text",
    "conllu": "conllu",
}
_BETWEEN_VALUES = re.compile(r"[\s,\[\]]*")

Row = tuple[Line, dict[str, Any]]


def format_of(path: FilePath) -> str | None:
    return _SUFFIXES.get(Path(display_name(path).lower().removesuffix(".gz")).suffix[1:])


def _lines(stream: TextIO, name: str) -> Iterator[str]:
    for line in iter(partial(stream.readline, MAX_LINE_BYTES), ""):
        if len(line) == MAX_LINE_BYTES:
            raise InputError(f"{name}: a line is longer than {MAX_LINE_BYTES >> 20} MB")
        if "\0" in line:
            raise InputError(f"{name}: this is not plain text; if it is UTF-16, say so with --encoding")
        yield line.lstrip("\ufeff")


def _json_values(text: str, name: str) -> Iterator[Line]:
    """Each value of an array, or of a run of pretty-printed objects. Only their extents are taken from this pass."""
    skimmer, position, number = json.JSONDecoder(parse_int=str), 0, 1
    while (between := _BETWEEN_VALUES.match(text, position)) and between.end() < len(text):
        number += between[0].count("\n")
        try:
            position = skimmer.raw_decode(text, between.end())[1]
        except json.JSONDecodeError as error:
            raise InputError(f"{name}:{error.lineno}: broken JSON: {error.msg}") from None
        except RecursionError:
            raise InputError(f"{name}:{number}: the JSON is nested too deep") from None
        value = text[between.end() : position]
        yield Line(name, number, value.replace("\n", " ").encode(errors="surrogatepass"))
        number += value.count("\n")
    if text.lstrip().startswith("[") and not text.rstrip().endswith("]"):
        raise InputError(f"{name}:{number}: the JSON array is not closed; is the file cut short?")


@dataclass
class Importer:
    reject: Callable[[RecordError, Line | None], None]
    """Called for each bad row; reading goes on if it returns."""
    columns: Columns = field(default_factory=Columns)
    encoding: str = "utf-8"
    unit: str = "line"

    def read(self, path: FilePath, kind: str) -> Iterator[Record]:
        if kind == "mpqa":
            yield from read_mpqa(path)
            return
        name = display_name(path)
        with open_text(path, self.encoding, "name its encoding with --encoding, such as cp1252 or utf-16") as stream:
            lines = _lines(stream, name)
            if kind == "conllu":
                yield from read_conllu(lines, name, lambda error: self.reject(error, None))
                return
            is_table = kind in ("csv", "tsv")
            if is_table:
                rows: Iterator[Row] = read_table(lines, name, kind == "tsv", column_key(self.columns.text), self.reject)
            else:
                rows = self._text_rows(lines, name) if kind == "text" else self._json_rows(lines, name, kind)
            for line, row in rows:
                try:
                    yield self.columns.record(row, is_table)
                except RecordError as error:
                    self.reject(error, line)
                except InputError as error:
                    raise InputError(f"{name}: {error}") from None

    def _json_rows(self, lines: Iterator[str], name: str, kind: str) -> Iterator[Row]:
        numbered = (
            Line(name, n, line.rstrip("\n").encode(errors="surrogatepass"))
            for n, line in enumerate(lines, 1)
            if line.strip()
        )
        for line in _json_values("".join(lines), name) if kind == "json" else numbered:
            try:
                # An array of strings is an array of posts.
                is_string = kind == "json" and line.content.startswith(b'"')
                yield line, decode(Line(name, line.number, b'{"text":%s}' % line.content) if is_string else line)
            except RecordError as error:
                self.reject(error, line)

    def _text_rows(self, lines: Iterator[str], name: str) -> Iterator[Row]:
        def post_of(numbered: tuple[int, str]) -> int:
            """Equal for neighbouring lines of one post, and 0 between posts."""
            number, line = numbered
            if self.unit == "file":
                return 1
            return 0 if not line.strip() else 1 if self.unit == "paragraph" else number

        for is_post, group in groupby(enumerate(lines, 1), post_of):
            if is_post:
                numbers, parts = zip(*group, strict=True)
                text = "".join(parts).strip()
                identity = name if self.unit == "file" else f"{name}:{numbers[0]}"
                yield Line(name, numbers[0], text.encode(errors="surrogatepass")), {"id": identity, "text": text}
