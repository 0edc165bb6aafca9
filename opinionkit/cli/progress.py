"""A progress bar on standard error, when that is a terminal."""

import os
import sys
import time
from collections.abc import Sequence
from typing import Self

from opinionkit.records.jsonl import Line

_WIDTH = 24
_QUIET_SECONDS = 1.0


class Progress:
    def __init__(self, files: Sequence[str], leads_pipelines: bool) -> None:
        # Only the first tool of a pipeline draws: several would fight over the line.
        is_first = leads_pipelines or files != ["-"] or sys.stdin.seekable()
        self._is_shown = is_first and sys.stderr.isatty() and not sys.stdout.isatty()
        is_sized = all(os.path.isfile(path) and not path.endswith(".gz") for path in files)
        self._size = sum(map(os.path.getsize, files)) if is_sized else 0
        self._records = self._bytes = 0
        self._next_time = time.monotonic() + _QUIET_SECONDS
        self._has_drawn = False

    def advance(self, lines: Sequence[Line]) -> None:
        if not self._is_shown:
            return
        self._records += len(lines)
        self._bytes += sum(len(line.content) + 1 for line in lines)
        if time.monotonic() >= self._next_time:
            bar = f"[{'#' * min(_WIDTH, _WIDTH * self._bytes // self._size):{_WIDTH}}] " if self._size else ""
            print(f"\r{bar}{self._records:,} records", end="", file=sys.stderr, flush=True)
            self._next_time, self._has_drawn = time.monotonic() + 0.2, True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._has_drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
