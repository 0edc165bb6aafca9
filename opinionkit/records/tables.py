"""The rows of a table, with each cell under its column's name."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from operator import eq

from opinionkit.errors import InputError
from opinionkit.records.delimited import Splitter
from opinionkit.records.header import HEADER_WITHIN_LINES, filled, find_header, find_layout, is_spaced
from opinionkit.records.lookup import column_key, find_name
from opinionkit.records.rows import BOM, Row, undecoded


@dataclass(frozen=True)
class Layout:
    """What the user says about a table."""

    text_column: str = "text"
    has_header: bool = True
    header_line: int | None = None

    def numbered_columns(self, width: int) -> list[str]:
        """The names of columns that have no header. A lone column is the text."""
        return [self.text_column] if width == 1 else [numbered_column(number + 1) for number in range(width)]


def numbered_column(number: int) -> str:
    """The name of a column that has none, from 1."""
    return f"column_{number}"


def _column_names(header: Sequence[str]) -> list[str]:
    """Unnamed and repeated columns get names that no other column has, so that none is lost."""
    reserved, names = set(map(column_key, header)), dict[str, str]()
    repeats: dict[str, int] = {}
    for number, cell in enumerate(header, 1):
        name = stem = cell.strip() or numbered_column(number)
        while column_key(name) in names or (name != cell.strip() and column_key(name) in reserved):
            repeats[stem] = repeats.get(stem, 1) + 1
            name = f"{stem}_{repeats[stem]}"
        names[column_key(name)] = name
    return list(names.values())


def named_rows(rows: Iterable[Row], header: Sequence[str], text_column: str) -> Iterator[Row]:
    """The rows that are not blank, with their `fields` or else a `problem`."""
    names, keys = _column_names(header), list(map(column_key, header))
    text_name = find_name(names, text_column)
    needed = names.index(text_name) + 1 if text_name else 0
    for row in rows:
        cells = row.cells
        if not row.problem:
            # A header comes again where files were joined with cat. In a single column it may as well be a post.
            is_header = len(cells) == len(keys) > 1 and all(map(eq, map(column_key, cells), keys, strict=True))
            if is_header or not "".join(cells).strip():
                continue
            # Empty cells may pad a row, but in a single column a last comma is more likely the post's own.
            if "".join(cells[len(names) :]).strip() or len(cells) > len(names) == 1:
                row.problem = (
                    f"the row has {len(cells)} cells and the table {len(names)} columns; "
                    "quote cells that hold the delimiter"
                )
            elif len(cells) < needed:
                row.problem = "the row ends before the text's column"
            padded = chain(cells, [""] * (len(names) - len(cells)))
            row.fields = {name: cell for name, key, cell in zip(names, keys, padded, strict=False) if cell or key}
        yield row


def read_delimited(lines: Iterator[str], name: str, delimiters: str, layout: Layout) -> Iterator[Row]:
    """The named rows of CSV or TSV, whose cells are separated by one of the delimiters."""
    number = layout.header_line or 1
    lines = islice(lines, number - 1, None)
    for line in lines:
        if line.strip(f"{BOM} \t\r\n"):
            start = [line]
            break
        number += 1
    else:
        return

    def readings() -> dict[str, list[Row]]:
        return {each: list(Splitter(each, skips_spaces=each != "\t").rows(start, number)) for each in delimiters}

    # A plain header on the first line needs no look ahead, so a slow producer's rows are not held back.
    is_plain = layout.has_header and any(
        filled(row) > 1 and find_name(row.cells, layout.text_column) and row.source.count('"') % 2 == 0
        for row in chain(*readings().values())
    )
    start += [] if is_plain else islice(lines, HEADER_WITHIN_LINES - 1)
    sample = readings()
    if layout.has_header:
        delimiter, header = find_header(sample, layout.text_column, name, layout.header_line is not None)
        if flaw := undecoded(header.source, header.number):
            raise InputError("{}:{}: in the header, {}".format(name, *flaw))
        titles, is_quoted = header.cells, header.source.startswith('"') or f'{delimiter}"' in header.source
        splitter = Splitter(delimiter, name, len(titles), is_spaced(header, delimiter), is_quoted)
        below = next((row.number for row in sample[delimiter] if row.number > header.number), number + len(start))
    else:
        delimiter, width = find_layout(sample)
        titles, below = layout.numbered_columns(width), number
        skips_spaces = all(is_spaced(row, delimiter) for row in sample[delimiter] if filled(row))
        splitter = Splitter(delimiter, name, width, skips_spaces)
    yield from named_rows(splitter.rows(chain(start[below - number :], lines), below), titles, layout.text_column)
