"""Rows of CSV and TSV exports."""

import csv
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from opinionkit.errors import InputError, RecordError
from opinionkit.records.jsonl import MAX_LINE_BYTES, Line

_HEADER_WITHIN_LINES = 30
_DELIMITERS = ",;\t|"


def column_key(name: str) -> str:
    """A column's name without its differences of case and spacing."""
    return " ".join(name.replace("_", " ").split()).casefold()


def _find_header(start: Sequence[str], delimiters: str, text_column: str, name: str) -> tuple[int, str]:
    """The line and the delimiter at which a text column first appears. What stands above it is a title."""
    rows = [
        (
            number,
            delimiter,
            [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])],
        )
        for number, line in enumerate(start)
        for delimiter in delimiters
    ]
    headers = [row for row in rows if text_column in map(column_key, row[2])]
    if headers:
        # A title may be just the word "Text"; then a wider header follows at once.
        near = [row for row in headers if row[0] <= headers[0][0] + (3 if sum(map(bool, headers[0][2])) == 1 else 0)]
        return max(near, key=lambda row: sum(map(bool, row[2])))[:2]
    widest = max(rows[: 5 * len(delimiters)], key=lambda row: sum(0 < len(cell) < 40 for cell in row[2]))[2]
    raise InputError(
        f'{name}: no column is called "{text_column}"; name the text\'s column with --text-column. '
        f"The columns are: {', '.join(cell[:40] for cell in widest[:30])}"
    )


def _column_names(header: Sequence[str]) -> list[str]:
    """Unnamed and repeated columns get names of their own, so that none is lost."""
    seen: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(header, 1):
        name = cell.strip() or f"column_{number}"
        seen[column_key(name)] += 1
        names.append(name if seen[column_key(name)] == 1 else f"{name}_{seen[column_key(name)]}")
    return names


def read_table(
    lines: Iterator[str], name: str, is_tsv: bool, text_column: str, reject: Callable[[RecordError, Line], None]
) -> Iterator[tuple[Line, dict[str, str]]]:
    csv.field_size_limit(MAX_LINE_BYTES)
    start = list(islice(lines, _HEADER_WITHIN_LINES))
    if not "".join(start).strip():
        return
    number, delimiter = _find_header(start, "\t" if is_tsv else _DELIMITERS, text_column, name)
    pending, consumed = deque(start[number:]), list[str]()

    def next_line() -> str:
        consumed.append(pending.popleft() if pending else next(lines))
        return consumed[-1]

    header: list[str] = []
    while True:
        problem = ""
        try:
            cells = next(
                csv.reader(iter(next_line, None), delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")
            )
        except StopIteration:
            return
        except csv.Error as error:
            if delimiter == "\t":
                # Many programs write TSV with no quoting at all, and a post may start with a quotation.
                pending.extendleft(consumed[:0:-1])
                del consumed[1:]
                cells = consumed[0].rstrip("\n").split("\t")
            else:
                cells, problem = (
                    [],
                    f'a quote is not closed or not doubled ({error}); write "" for a quote inside quotes',
                )
        line = Line(name, number + 1, "".join(consumed).rstrip("\n").encode())
        number += len(consumed)
        consumed.clear()
        if header and any(cell.strip() for cell in cells[len(header) :]):
            problem = (
                f"the row has {len(cells)} cells and the header {len(header)}; quote cells that hold {delimiter!r}"
            )
        elif header and "".join(cells).strip() and text_column in map(column_key, header[len(cells) :]):
            problem = "the row ends before the text's column"
        if problem:
            reject(RecordError(problem), line)
        elif not header:
            header, names = cells, _column_names(cells)
        # A header comes again where files were joined with cat.
        elif any(cell.strip() for cell in cells) and list(map(column_key, cells)) != list(map(column_key, header)):
            padded = [*cells, *[""] * len(header)]
            yield (
                line,
                {
                    column: cell
                    for column, title, cell in zip(names, header, padded, strict=False)
                    if cell or title.strip()
                },
            )
