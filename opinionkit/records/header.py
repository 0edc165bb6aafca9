"""Finding where a table starts, and what separates its cells."""

from collections import Counter
from collections.abc import Mapping, Sequence

from opinionkit.errors import InputError
from opinionkit.records.lookup import column_key, listed
from opinionkit.records.rows import Row

HEADER_WITHIN_LINES = 30

type Readings = Mapping[str, Sequence[Row]]
"""A table's first rows under each delimiter that it may have."""


class NoHeaderError(InputError):
    """No row can be the header, as none has the wanted column."""


def filled(row: Row) -> int:
    """The number of cells that are not blank."""
    return sum(bool(cell.strip()) for cell in row.cells)


def is_spaced(row: Row, delimiter: str) -> bool:
    """Whether a space follows each delimiter, as in prose."""
    return delimiter != "\t" and len(row.cells) > 1 and row.source.count(f"{delimiter} ") == row.source.count(delimiter)


def _extent(row: Row) -> int:
    return max((number for number, cell in enumerate(row.cells, 1) if cell.strip()), default=0)


def _heads_a_table(header: Row, rows: Sequence[Row]) -> bool:
    widths = [len(row.cells) for row in rows if row.number > header.number and filled(row)]
    return 2 * widths.count(len(header.cells)) > len(widths)


def _earlier_start(readings: Readings, delimiter: str, header: Row) -> Row | None:
    """The first row above a supposed header that is no title, but a row of the same table."""
    width = _extent(header)
    for each in [delimiter] if filled(header) > 1 else readings:
        for row in readings[each]:
            is_prose = row.source.startswith("# ") or (is_spaced(row, each) and not is_spaced(header, each))
            if (
                row.number < header.number
                and not is_prose
                and _extent(row) >= width
                and filled(row) > max(1, width / 2)
            ):
                return row
    # In a table of one column, only a blank line sets a title apart.
    above = [row for row in readings[delimiter] if row.number < header.number]
    return next(filter(filled, above)) if filled(header) == 1 and above and filled(above[-1]) else None


def find_header(readings: Readings, text_column: str, name: str, is_first_row: bool = False) -> tuple[str, Row]:
    """The delimiter, and the row that has the text column with only titles above it. InputError if there is none."""
    rows = [(delimiter, row) for delimiter, its in readings.items() for row in its[: 1 if is_first_row else None]]
    rows.sort(key=lambda entry: entry[1].number)
    found = [entry for entry in rows if column_key(text_column) in map(column_key, entry[1].cells)]
    remedy = "if there is no header, give --no-header"
    if found:
        first = found[0][1]
        # A title may be just the word "Text"; then a wider header follows at once.
        wider = [
            (delimiter, row)
            for delimiter, row in found
            if filled(first) == 1 and row.number <= first.number + 3 and _heads_a_table(row, readings[delimiter])
        ]
        level = [entry for entry in found if entry[1].number == first.number]
        delimiter, header = max(level + wider, key=lambda entry: filled(entry[1]))
        if not (start := _earlier_start(readings, delimiter, header)):
            return delimiter, header
        remedy = f"if line {header.number} is the header, give --header-line {header.number}"
    else:
        start = max(
            (row for _, row in rows[: 5 * len(readings)]),
            key=lambda row: sum(0 < len(cell.strip()) < 40 for cell in row.cells),
        )
        if len(readings) == 1 == filled(start) and any(each in start.source for each in ",;"):
            remedy = "if this is CSV, give --from csv"
    raise NoHeaderError(
        f'{name}:{start.number}: no column is called "{text_column}"; name the text\'s column with --text-column, or '
        f"{remedy}. The columns are: {listed(cell.strip() for cell in start.cells)}"
    )


def find_layout(readings: Readings) -> tuple[str, int]:
    """The delimiter and the width of a table with no header: those on which most rows agree."""
    layouts = []
    for delimiter, rows in readings.items():
        used = list(filter(filled, rows))
        width, count = next(iter(Counter(len(row.cells) for row in used).most_common(1)), (1, 0))
        prose = sum(is_spaced(row, delimiter) for row in used)
        layouts.append(((count, -prose, width) if width > 1 and 2 * count > len(used) else (), delimiter, width))
    return max(layouts, key=lambda layout: layout[0])[1:]
