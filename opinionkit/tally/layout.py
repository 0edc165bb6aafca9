"""A table laid out in aligned columns, for people to read."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from opinionkit.printable import printable
from opinionkit.tally.groups import Grouped
from opinionkit.tally.posts import NO_SIDE
from opinionkit.tally.sides import interval_note
from opinionkit.tally.table import Row

_SHARES = ("share", "low", "high")
_QUOTES = {"praise_quote": "+", "attack_quote": "-"}
_WIDEST_COLUMN = 36
_LINE = 100


def _shown(column: str, value: Any) -> str:
    if value is None:
        return NO_SIDE if column == "side" else "-"
    if column in _SHARES:
        return f"{value:.1%}"
    return f"{value:,}" if isinstance(value, int) else printable(value)


def _width(cell: str) -> int:
    if cell.isascii():
        return len(cell)
    # Its tables take longer to load than a small input takes to count.
    from wcwidth import wcswidth

    return wcswidth(cell)


def _lines(grouped: Grouped, rows: Sequence[Row], marks_uncorrected: bool) -> Iterator[str]:
    flat = list(map(grouped.flat, rows))
    empty = [name for name in ("labelled", "product") if not any(row.get(name) for row in flat)]
    columns = [name for name in flat[0] if name not in ("debate", "corrected", *_QUOTES, *empty)]
    # A sentence reads best at the end of its line.
    columns.sort(key=lambda name: name == "reason")
    cells = [columns, *([_shown(name, row[name]) for name in columns] for row in flat)]
    widths = [min(_WIDEST_COLUMN, max(map(_width, column))) for column in zip(*cells, strict=True)]
    is_number = [isinstance(flat[0][name], int | float) for name in columns]
    for row, line in zip([{}, *flat], cells, strict=True):
        gaps = [" " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True)]
        padded = (gap + cell if right else cell + gap for cell, gap, right in zip(line, gaps, is_number, strict=True))
        yield "  ".join(padded).rstrip() + " *" * (marks_uncorrected and row.get("corrected") is False)
        for name, sign in _QUOTES.items():
            if row.get(name):
                yield f"    {sign} {printable(row[name])}"


def laid_out(grouped: Grouped, rows: Sequence[Row]) -> str:
    """The rows under their debates' titles, with quotes on lines of their own and a note on any intervals."""
    has_corrected = any(row.cells.get("corrected") for row in rows)
    blocks = [
        "\n".join([*([printable(title)] if title else []), *_lines(grouped, list(own), has_corrected)])
        for title, own in groupby(rows, lambda row: row.debate)
    ]
    if rows and "corrected" in grouped.columns:
        blocks.append(textwrap.fill(interval_note(rows), _LINE, break_on_hyphens=False))
    return "\n".join(f"{block}\n" for block in blocks)
