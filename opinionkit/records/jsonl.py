"""JSON Lines in and out, without losing a digit or waiting for a batch to fill."""

import json
import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, BinaryIO, TypeGuard, cast

import orjson

from opinionkit.errors import InputError, RecordError
from opinionkit.files import FilePath, display_name, open_bytes
from opinionkit.records.model import Record

MAX_LINE_BYTES = 256 << 20
MAX_NESTING = 200
READ_BYTES = 1 << 19
_ORJSON_NESTING = 254
_BOM = b"\xef\xbb\xbf"
_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
# orjson keeps integers up to 64 bits and a float's 17 digits; a line with a longer run of digits may hold more.
_LONG_NUMBER = b"0" * 19


@dataclass(slots=True)
class Line:
    """One line of a file, without its line feed. It prints as `file:number`."""

    file: str
    number: int
    content: bytes
    is_cut: bool = False
    """True when the line passed the limit; `content` is then only its start."""

    def __str__(self) -> str:
        return f"{self.file}:{self.number}"


def _refuse_other_formats(name: str, start: bytes) -> None:
    """One message for a file that is no JSON Lines at all, in place of one for each of its lines."""
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise InputError(f"{name}: this is UTF-16, not UTF-8; convert it with op-import --from jsonl --encoding utf-16")
    if start.startswith(b"\x1f\x8b"):
        raise InputError(f"{name}: this is compressed; give a file name that ends in .gz, or pipe it through zcat")
    is_array = re.match(rb"\s*\[\s*\{", start := start.removeprefix(_BOM)) and b"\n{" not in start
    if is_array or re.match(rb'\s*\{\s*\n\s+"', start):
        raise InputError(f"{name}: this is a JSON array or pretty-printed JSON; convert it with op-import --from json")


def line_batches(path: FilePath) -> Iterator[list[Line]]:
    """The lines that are not blank, in batches of whatever has arrived."""
    name, number = display_name(path), 0
    parts: list[bytes] = []
    size = 0
    with open_bytes(path) as stream:
        while True:
            chunk = stream.read1(READ_BYTES)
            if not number and not size:
                _refuse_other_formats(name, chunk)
            *ends, rest = (chunk or b"\n").split(b"\n")
            batch = []
            for end in ends:
                number += 1
                if size <= MAX_LINE_BYTES:
                    line = Line(name, number, b"".join([*parts, end]) if parts else end)
                    if line.content.lstrip(_BOM + b" \t\r"):
                        batch.append(line)
                parts, size = [], 0
            if size <= MAX_LINE_BYTES:
                parts.append(rest)
                size += len(rest)
                if size > MAX_LINE_BYTES:
                    batch.append(Line(name, number + 1, parts[0], is_cut=True))
                    parts = []
            if batch:
                yield batch
            if not chunk:
                return


def _check_nesting(value: Any) -> None:
    """orjson reads deeper JSON than it writes, so what could not be written is refused here, with room to spare."""
    for _ in range(_ORJSON_NESTING - MAX_NESTING):
        value = [value]
    try:
        orjson.dumps(value)
    except orjson.JSONEncodeError:
        raise RecordError(f"the JSON is nested more than {MAX_NESTING} deep") from None


def _diagnosis(content: bytes, error: orjson.JSONDecodeError) -> str:
    try:
        text = content.decode()
    except UnicodeDecodeError:
        return "not UTF-8; convert the file with op-import --from jsonl --encoding NAME"
    if not text.lstrip().startswith(("{", "[")):
        return "not JSON; convert CSV, TSV or plain text with op-import"
    if text[error.pos :].lstrip("-").startswith(("NaN", "Infinity")):
        return "NaN and Infinity are not JSON; write null"
    if "surrogate" in error.msg:
        return "a string holds a lone surrogate, which is half of a character"
    return f"broken JSON at column {error.colno}: {error.msg}"


class _ExactFloat(float):
    """A decimal with more digits than a float holds; it is written back as it was read."""

    written: str


def _exact_float(written: str) -> float:
    number = _ExactFloat(written)
    number.written = written
    return number if len(written) > len(repr(float(written))) else float(written)


_EXACT_DECODER = json.JSONDecoder(parse_float=_exact_float)


def decode(line: Line, unread: Collection[str] = ()) -> dict[str, Any]:
    """The JSON object on a line, less any `unread` fields. Anything else raises a RecordError that names the cause."""
    if line.is_cut:
        raise RecordError(f"the line is longer than {MAX_LINE_BYTES >> 20} MB; split the text")
    content = line.content.lstrip(_BOM)
    if unread:
        from opinionkit.records.skipping import without_fields

        content = without_fields(content, unread)
    try:
        value = orjson.loads(content)
    except orjson.JSONDecodeError as error:
        raise RecordError(_diagnosis(content, error)) from None
    if not isinstance(value, dict):
        raise RecordError("the line is not a JSON object; convert a JSON array with op-import --from json")
    _check_nesting(value)
    if _LONG_NUMBER in content.translate(_DIGITS_TO_ZERO):
        value = _EXACT_DECODER.decode(content.decode())
    return cast(dict[str, Any], value)


def _with_exact_numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _with_exact_numbers(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_with_exact_numbers(item) for item in value]
    if isinstance(value, _ExactFloat):
        return orjson.Fragment(value.written)
    return orjson.Fragment(str(value)) if type(value) is int and value.bit_length() > 63 else value


def encode(record: Mapping[str, Any]) -> bytes:
    """A record as one line of UTF-8 JSON, with its line feed."""
    try:
        return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)
    except orjson.JSONEncodeError:
        return orjson.dumps(_with_exact_numbers(record), option=orjson.OPT_APPEND_NEWLINE)


def is_number(value: Any) -> TypeGuard[float]:
    """Whether a value is a finite number, and not a boolean."""
    return isinstance(value, int | float) and not isinstance(value, bool) and -math.inf < value < math.inf


def read_records(path: FilePath) -> Iterator[Record]:
    """The records of a JSON Lines file, which may be gzipped. A bad line raises RecordError."""
    for batch in line_batches(path):
        for line in batch:
            try:
                yield cast(Record, decode(line))
            except RecordError as error:
                raise RecordError(f"{line}: {error}") from None


def write_records(records: Iterable[Mapping[str, Any]], stream: BinaryIO) -> None:
    """Write records to a binary stream as JSON Lines."""
    stream.writelines(map(encode, records))
