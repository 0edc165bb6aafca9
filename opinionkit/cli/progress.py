"""A progress bar on standard error, when that is a terminal."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from opinionkit.records.jsonl import Line

_QUIET_SECONDS = 1.0


@contextmanager
def progress(files: Sequence[str], leads_pipelines: bool) -> Iterator[Callable[[Sequence[Line]], object]]:
    """Yield a function to call with each batch of lines that is done. It counts bytes where their total is known."""
    # Only the first tool of a pipeline draws: several would fight over the line.
    is_first = leads_pipelines or files != ["-"] or sys.stdin.seekable()
    if not is_first or not sys.stderr.isatty() or sys.stdout.isatty():
        yield lambda lines: None
        return
    from tqdm import tqdm

    # Its own lock is a semaphore, which a tool that dies of a closed pipe would leave behind.
    tqdm.set_lock(threading.RLock())
    is_sized = all(os.path.isfile(path) and not path.lower().endswith(".gz") for path in files)
    size = sum(map(os.path.getsize, files)) if is_sized else None
    with tqdm(total=size, unit="B" if size else " records", unit_scale=True, delay=_QUIET_SECONDS, leave=False) as bar:
        yield lambda lines: bar.update(sum(len(line.content) + 1 for line in lines) if size else len(lines))
