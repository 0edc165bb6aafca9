"""The records within JSON: an array's values, a run of objects, or the lists that a dotted path names."""

import json
import re
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from opinionkit.errors import InputError, RecordError
from opinionkit.records.jsonl import Line, decode
from opinionkit.records.lookup import column_key, find_field, find_name, listed
from opinionkit.records.rows import BOM, Row
from opinionkit.records.tables import Layout

_GAP = re.compile(rf"[\s,{BOM}]*")
_COLON = re.compile(r"\s*:\s*")
# Twitter's archive makes a script of its JSON.
_ASSIGNMENT = re.compile(rf"{BOM}?window\.[\w.]+[ \t]*=")
_SKIMMER = json.JSONDecoder(parse_int=str)

type Extents = Generator[tuple[int, int, str], None, int]
"""Yields where each value starts and ends, with its problem if it has one, and returns where the walk ended."""


def _after_gap(text: str, position: int) -> int:
    return gap.end() if (gap := _GAP.match(text, position)) else position


def _extents(text: str, start: int, path: Sequence[str], is_in_array: bool = False) -> Extents:
    """Walk the text itself, so that each record keeps its line, and a bad one costs no other."""
    if text.startswith("[", start) and (path or not is_in_array):
        position = start + 1
        while not text.startswith("]", position := _after_gap(text, position)):
            if position == len(text):
                raise json.JSONDecodeError("the array is not closed; is the file cut short?", text, position)
            position = yield from _extents(text, position, path, is_in_array=True)
        return position + 1
    if not (path and text.startswith("{", start)):
        end = _SKIMMER.raw_decode(text, start)[1]
        yield start, end, f'this is no object, so it has no "{path[0]}" for --records' if path else ""
        return end
    position, names = start + 1, []
    while not text.startswith("}", position := _after_gap(text, position)):
        name, position = _SKIMMER.raw_decode(text, position)
        if not isinstance(name, str) or not (colon := _COLON.match(text, position)):
            raise json.JSONDecodeError("Expecting a name and ':'", text, position)
        names.append(name)
        if column_key(name) == column_key(path[0]):
            position = yield from _extents(text, colon.end(), path[1:])
        else:
            position = _SKIMMER.raw_decode(text, colon.end())[1]
    if find_name(names, path[0]) is None:
        yield start, position + 1, f'no "{path[0]}" for --records; the fields are: {listed(names)}'
    return position + 1


def _at_path(value: Any, path: Sequence[str]) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for item in value:
            yield from _at_path(item, path)
    elif isinstance(value, dict) and not path:
        yield value
    elif isinstance(value, dict) and (name := find_name(value, path[0])) is not None:
        yield from _at_path(value[name], path[1:])


@dataclass(frozen=True)
class JsonReader:
    """Makes rows of JSON. `path` names the records within each value, and passes through any lists on its way."""

    name: str
    layout: Layout
    path: Sequence[str] = ()

    def document(self, text: str) -> Iterator[Row]:
        """The rows of a whole file. InputError where its syntax breaks."""
        try:
            yield from self._rows(text, 1)
        except json.JSONDecodeError as error:
            raise InputError(f"{self.name}:{error.lineno}: broken JSON: {error.msg}") from None
        except RecursionError:
            raise InputError(f"{self.name}: the JSON is nested too deep") from None

    def lines(self, lines: Iterator[str]) -> Iterator[Row]:
        """The rows of JSON Lines."""
        for number, line in enumerate(lines, 1):
            if not (source := line.lstrip(BOM).rstrip("\n")).strip():
                continue
            if number == 1 and source.strip() == "[":
                raise InputError(f"{self.name}: this is a JSON array, not JSON Lines; give --from json")
            row = Row(number, source)
            if not self.path:
                yield self._decoded(row, takes_strings=False)
                continue
            try:
                yield from list(self._rows(source, number))
            except (json.JSONDecodeError, RecursionError) as error:
                yield replace(row, problem=f"broken JSON: {getattr(error, 'msg', 'it is nested too deep')}")

    def _rows(self, text: str, number: int) -> Iterator[Row]:
        def values() -> Iterator[tuple[int, int, str]]:
            position = assignment.end() if (assignment := _ASSIGNMENT.match(text)) else 0
            while (position := _after_gap(text, position)) < len(text):
                position = yield from _extents(text, position, self.path)

        counted = 0
        for start, end, problem in values():
            number, counted = number + text.count("\n", counted, start), start
            row = Row(number, text[start:end], problem=problem)
            yield from self._with_replies(row if problem else self._decoded(row, takes_strings=True))

    def _decoded(self, row: Row, takes_strings: bool) -> Row:
        content = row.source.encode(errors="surrogatepass")
        is_cells = content.startswith(b"[") and (takes_strings or not self.layout.has_header)
        try:
            if not is_cells and not (takes_strings and content.startswith(b'"')):
                row.fields = decode(Line(self.name, row.number, content))
            elif is_cells and self.layout.has_header:
                row.problem = "this is an array, not an object; if it is a row, give --no-header and --text-column N"
            else:
                # An array of strings is an array of posts.
                value = decode(Line(self.name, row.number, b'{"value":%s}' % content))["value"]
                cells = value if is_cells else [value]
                row.fields = dict(zip(self.layout.numbered_columns(len(cells)), cells, strict=True))
        except RecordError as error:
            row.problem = str(error)
        return row

    def _with_replies(self, row: Row) -> Iterator[Row]:
        """The row, and then the records that it holds at the same path, as a comment holds its replies."""
        replies = list(self._taken_replies(row.fields)) if self.path else []
        yield row
        for reply in replies:
            yield from self._with_replies(replace(row, fields=reply))

    def _taken_replies(self, holder: dict[str, Any]) -> Iterator[dict[str, Any]]:
        for name, value in list(holder.items()):
            found = list(_at_path({name: value}, self.path))
            # A record that is itself at the path, with no list on the way, is a quotation or the like.
            if any(map(self._has_text, found)) and not self._is_field(holder, found[0]):
                del holder[name]
                yield from found
            elif isinstance(value, dict):
                yield from self._taken_replies(value)

    def _is_field(self, holder: dict[str, Any], value: Any) -> bool:
        try:
            return find_field(holder, ".".join(self.path)) is value
        except KeyError:
            return False

    def _has_text(self, record: dict[str, Any]) -> bool:
        try:
            return isinstance(find_field(record, self.layout.text_column), str)
        except KeyError:
            return False
