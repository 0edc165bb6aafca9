"""Splitting CSV and TSV into cells, so that a stray quote costs one line at most."""

import csv
import re
import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from opinionkit.records.jsonl import MAX_LINE_BYTES
from opinionkit.records.rows import BOM, Row

_BAD_QUOTE = 'a quote is not closed or not doubled; write "" for a quote inside quotes'
# Excel quotes a cell with a comma even in TSV.
_WORTH_QUOTING = re.compile(r'[",;]')


@dataclass
class Splitter:
    """Makes rows of a table's lines. TSV is often written with no quoting at all, so there a quote may be text."""

    delimiter: str
    name: str = ""
    width: int = 0
    """The number of columns, or 0 while that is unknown."""
    skips_spaces: bool = False
    """True when the file has a space after each delimiter."""
    is_quoted: bool = False
    """True once the file has shown that its quotes enclose cells."""
    has_bare_quotes: bool = False
    """True once a quote has stood in a cell that was not quoted, as no program that quotes would write it."""

    def rows(self, lines: Iterable[str], number: int = 1) -> Iterator[Row]:
        """The rows of some lines, the first of which has this number."""
        csv.field_size_limit(MAX_LINE_BYTES)
        unread, again, taken = iter(lines), deque[str](), list[str]()
        # The lines before this one were within a quote that failed, and any that opens among them would fail alike.
        failed_until = 0

        def more() -> Iterator[str]:
            yield taken[0]
            while number >= failed_until and (line := again.popleft() if again else next(unread, "")):
                taken.append(line)
                yield line

        while first := again.popleft() if again else next(unread, ""):
            taken[:] = [first.lstrip(BOM)]
            cells = self._quoted_cells(more()) if '"' in first or self.skips_spaces else self._plain_cells(taken[0])
            if cells is None:
                failed_until = max(failed_until, number + len(taken) - 1)
            if cells is None or ('"' in first and self._quotes_are_text(cells, taken, number)):
                again.extendleft(taken[:0:-1])
                del taken[1:]
                self.has_bare_quotes = True
                cells = self._plain_cells(taken[0]) if self.delimiter == "\t" else None
            row = Row(number, "".join(taken).rstrip("\r\n"), cells or (), problem=_BAD_QUOTE if cells is None else "")
            if cells and number <= failed_until and len(cells) < self.width and row.source and self.delimiter != "\t":
                row.problem = "this may be the rest of the cell above, whose quote is not closed or not doubled"
            yield row
            number += len(taken)

    def _plain_cells(self, line: str) -> list[str]:
        return line.rstrip("\r\n").split(self.delimiter)

    def _quoted_cells(self, lines: Iterator[str]) -> list[str] | None:
        try:
            return next(csv.reader(lines, delimiter=self.delimiter, strict=True, skipinitialspace=self.skips_spaces))
        except csv.Error:
            return None

    def _quotes_are_text(self, cells: Sequence[str], lines: Sequence[str], number: int) -> bool:
        """Whether lines that can be read as one row with quoted cells are better read as they stand."""
        is_tsv = self.delimiter == "\t"
        if not self.width or (self.is_quoted if is_tsv else len(lines) < 3):
            return False
        plain = [self._plain_cells(line) for line in lines if line.strip("\r\n")]
        are_rows = 2 * sum(len(each) == self.width for each in plain) > len(plain)
        if not is_tsv:
            # Prose has a space after its commas.
            if are_rows and sum(len(each) > 1 and each[1][:1].strip() != "" for each in plain[1:]) > len(plain) / 2:
                self._warn(number, lines, "read as one row, but they look like several; is a quote not closed?")
            return False
        if len(lines) == 1 and len(plain[0]) == len(cells):
            pairs = list(zip(cells, plain[0], strict=True))
            self.has_bare_quotes |= any('"' in cell and cell == written for cell, written in pairs)
            if self.has_bare_quotes:
                return True
            quoted = [cell for cell, written in pairs if cell != written]
            self.is_quoted = any('"' in cell for cell in quoted) or not any(cells) or len(quoted) == self.width > 1
            return not self.is_quoted and not all(map(_WORTH_QUOTING.search, quoted))
        if len(cells) == self.width and not are_rows:
            self.is_quoted = True
        elif self.width == 1 and len(cells) == 1:
            self._warn(number, lines, "read as one quoted cell; for a post on each line, give --from text")
            self.is_quoted = True
        elif len(lines) > 1 and len(cells) == self.width:
            self._warn(number, lines, "read as rows that keep their quotes; if they are one row, quote the header")
        return not self.is_quoted

    def _warn(self, number: int, lines: Sequence[str], message: str) -> None:
        warnings.warn(f"{self.name}:{number}: this line and the next {len(lines) - 1} were {message}", stacklevel=2)
