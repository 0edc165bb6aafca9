"""The files that people have, as records."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from opinionkit.errors import InputError, RecordError
from opinionkit.files import FilePath, display_name
from opinionkit.methods import IMPORT_FORMATS, WORKBOOK_FORMATS
from opinionkit.records.columns import Columns, MissingColumnError
from opinionkit.records.conllu import read_conllu
from opinionkit.records.header import NoHeaderError
from opinionkit.records.json_rows import JsonReader
from opinionkit.records.jsonl import Line
from opinionkit.records.model import Record
from opinionkit.records.mpqa import read_mpqa
from opinionkit.records.plain_text import looks_tab_separated, read_plain_text
from opinionkit.records.rows import ENCODING_REMEDY, Row, read_lines, undecoded
from opinionkit.records.tables import Layout, read_delimited

_SUFFIXES = {kind: kind for kind in IMPORT_FORMATS if kind != "mpqa"} | {
    "tab": "tsv",
    "xlsm": "xlsx",
    "xlsb": "xlsx",
    "js": "json",
    "ndjson": "jsonl",
    "txt": "text",
}
_JSON = ("json", "jsonl")
_SAMPLE_LINES = 5


def format_of(path: FilePath) -> str | None:
    """The format that a file's ending stands for."""
    return _SUFFIXES.get(Path(display_name(path).lower().removesuffix(".gz")).suffix[1:])


@dataclass
class Importer:
    """Reads files as the options of op-import say."""

    reject: Callable[[RecordError, Line], None]
    """Called for each bad row; reading goes on if it returns."""
    columns: Columns = field(default_factory=Columns)
    encoding: str = "utf-8"
    unit: str = "line"
    has_header: bool = True
    header_line: int | None = None
    sheet: str | None = None
    records_path: str | None = None
    as_gold: bool = False

    def read(self, path: FilePath, kind: str | None = None) -> Iterator[Record]:
        """The records of a file in this format, or else in that of its ending. InputError if the rest is unreadable."""
        for record in self._records(path, kind or format_of(path), is_named=kind is not None):
            if self.as_gold and "sentences" in record:
                record["gold"] = {"sentences": record.pop("sentences")}
            yield record

    def _records(self, path: FilePath, kind: str | None, is_named: bool) -> Iterator[Record]:
        name = display_name(path)
        if kind == "mpqa":
            yield from read_mpqa(path)
        elif kind == "conllu":
            lines = read_lines(path, self.encoding, keeps_line_ends=False)
            yield from read_conllu(
                lines, name, lambda error: self.reject(error.cause, error.line), fills_lemmas=not self.as_gold
            )
        else:
            for line, fields in self.rows(path, kind, is_named):
                try:
                    yield self.columns.record(fields)
                except RecordError as error:
                    # Every row of a table has the same columns.
                    if isinstance(error, MissingColumnError) and kind not in _JSON:
                        raise InputError(f"{name}: {error}") from None
                    self.reject(error, line)

    def rows(self, path: FilePath, kind: str | None, is_named: bool = True) -> Iterator[tuple[Line, dict[str, Any]]]:
        """The good rows of a table, of JSON or of plain text, with their columns as they stand."""
        name = display_name(path)
        for row in self._rows(path, kind, is_named):
            number, problem = undecoded(row.source, row.number) or (row.number, row.problem)
            source = row.source.replace("\n", " ") if kind in _JSON else row.source
            line = Line(name, number, source.encode(errors="surrogateescape"))
            if problem:
                self.reject(RecordError(problem), line)
            else:
                yield line, row.fields

    def _rows(self, path: FilePath, kind: str | None, is_named: bool) -> Iterator[Row]:
        name, layout = display_name(path), Layout(self.columns.text, self.has_header, self.header_line)
        if kind in WORKBOOK_FORMATS:
            from opinionkit.records.workbooks import read_workbook

            return read_workbook(path, self.sheet, layout)
        lines = read_lines(path, self.encoding, keeps_line_ends=kind in ("csv", "tsv"))
        if kind in ("csv", "tsv"):
            return read_delimited(lines, name, "\t" if kind == "tsv" else ",;\t|", layout)
        if kind in _JSON:
            reader = JsonReader(name, layout, self.records_path.split(".") if self.records_path else ())
            return reader.document("".join(lines)) if kind == "json" else reader.lines(lines)
        if replace(self.columns, id=None, fixed_topics=None) != Columns() or not self.has_header:
            raise InputError(f"{name}: plain text has no columns; if this is a table, give --from tsv or --from csv")
        start = [] if is_named else list(islice(lines, _SAMPLE_LINES))
        if looks_tab_separated(start):
            raise InputError(f"{name}: this looks like a table; give --from tsv, or --from text if it is plain text")
        return read_plain_text(chain(start, lines), name, self.unit)


def read_rows(path: FilePath, *columns: str) -> list[tuple[Line, dict[str, Any]]]:
    """The rows of a small table whose header has one of these columns, or of JSON. InputError on a bad one."""

    def stop(error: RecordError, line: Line) -> None:
        # The tools that read such tables have none of op-import's options.
        raise InputError(f"{line}: {error}".replace(ENCODING_REMEDY, 'save the file as "CSV UTF-8" or as .xlsx'))

    if (kind := format_of(path)) not in (formats := ("csv", "tsv", *WORKBOOK_FORMATS, *_JSON)):
        raise InputError(f"{display_name(path)}: the name must end in one of .{', .'.join(formats)}")
    for column in columns:
        with suppress(NoHeaderError):
            return list(Importer(stop, Columns(column)).rows(path, kind))
    raise InputError(f'{display_name(path)}: the table needs a header with a column called "{columns[0]}"')
