"""The rows of a sheet in an Excel or OpenDocument workbook."""

import csv
import io
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from itertools import chain, dropwhile, islice, starmap
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetVisibleEnum

from opinionkit.errors import InputError
from opinionkit.files import FilePath, display_name, open_bytes
from opinionkit.records.header import HEADER_WITHIN_LINES, filled, find_header
from opinionkit.records.lookup import find_name, listed
from opinionkit.records.rows import Row
from opinionkit.records.tables import Layout, named_rows


def _cell_text(value: Any) -> str:
    """A cell as a string, much as the spreadsheet would write it in CSV, with dates in ISO 8601."""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        # A spreadsheet shows 15 digits; the rest are the noise of its sums.
        return str(int(value)) if value.is_integer() and abs(value) < 1e20 else f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return value.value if isinstance(value, CellError) else str(value)


def _row(number: int, values: list[Any]) -> Row:
    cells, source = list(map(_cell_text, values)), io.StringIO()
    csv.writer(source).writerow(cells)
    return Row(number, source.getvalue().removesuffix("\r\n"), cells)


def _table(workbook: CalamineWorkbook, sheet: str, name: str, layout: Layout) -> Iterator[Row] | None:
    """The named rows of a sheet, or None for an empty one. InputError if it lacks the text column."""
    loaded = workbook.get_sheet_by_name(sheet, load_merged_cells=False)
    values = loaded.to_python(skip_empty_area=False, preserve_errors=True)
    numbered = islice(enumerate(values, 1), (layout.header_line or 1) - 1, None)
    rows = dropwhile(lambda row: not filled(row), starmap(_row, numbered))
    if not (start := list(islice(rows, HEADER_WITHIN_LINES))):
        return None
    if not layout.has_header:
        return named_rows(chain(start, rows), layout.numbered_columns(len(start[0].cells)), layout.text_column)
    _, header = find_header({"\t": start}, layout.text_column, name, layout.header_line is not None)
    return named_rows(chain(start[start.index(header) + 1 :], rows), header.cells, layout.text_column)


def _sheets(workbook: CalamineWorkbook, sheet: str | None, name: str) -> list[str]:
    names = workbook.sheet_names
    if sheet is None:
        return [each.name for each in workbook.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    if found := find_name(names, sheet) or {str(number): each for number, each in enumerate(names, 1)}.get(sheet):
        return [found]
    raise InputError(f'{name}: no sheet is called "{sheet}"; the sheets are: {listed(names)}')


def _first_table(workbook: CalamineWorkbook, sheet: str | None, name: str, layout: Layout) -> Iterator[Row]:
    sheets, tables, errors = _sheets(workbook, sheet, name), {}, []
    for each in sheets:
        try:
            if rows := _table(workbook, each, name, layout):
                tables[each] = rows
        except InputError as error:
            errors.append(
                f"{error}. That is in {each}; --sheet chooses from: {listed(sheets)}" if sheets[1:] else error
            )
    if errors and not tables:
        raise InputError(errors[0])
    if len(tables) > 1:
        first, *others = tables
        warnings.warn(
            f"{name}: only the sheet {first} was read; --sheet chooses another: {listed(others)}", stacklevel=2
        )
    return next(iter(tables.values()), iter(()))


def read_workbook(path: FilePath, sheet: str | None, layout: Layout) -> Iterator[Row]:
    """The named rows of a sheet given by name or number, or else of the first visible one with the text column."""
    name = display_name(path)
    with open_bytes(path) as stream:
        content = io.BytesIO(stream.read())
    try:
        return _first_table(CalamineWorkbook.from_filelike(content), sheet, name, layout)
    except PasswordError:
        raise InputError(f"{name}: the workbook has a password; save a copy without one") from None
    except (CalamineError, OSError, ValueError, OverflowError) as error:
        raise InputError(
            f"{name}: this is no workbook, or a damaged one ({error}); if it is text, give --from csv"
        ) from None
