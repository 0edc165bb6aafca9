"""What every tool does alike: signals, messages, exit status, and reading and writing records."""

from __future__ import annotations

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar

import click

from opinionkit.errors import InputError, OpinionkitError, RecordError
from opinionkit.printable import printable

if TYPE_CHECKING:
    from opinionkit.records.jsonl import Line
    from opinionkit.records.stage import Stage

MOST_MESSAGES = 20
Prepared = TypeVar("Prepared")


def say(message: object) -> None:
    """One line on standard error, under the tool's name."""
    clear_line = "\r\x1b[K" if sys.stderr.isatty() else ""
    print(
        f"{clear_line}{click.get_current_context().find_root().command.name}: {printable(str(message))}",
        file=sys.stderr,
    )


def write(content: bytes) -> None:
    # Unbuffered, so that the next tool gets each answer at once and a full disk is reported here and not at exit.
    remaining = memoryview(content)
    try:
        while remaining:
            remaining = remaining[os.write(1, remaining) :]
    except OSError as error:
        raise OpinionkitError(f"cannot write the output: {error.strerror}") from error


def _warn(message: Warning | str, *_: object, **__: object) -> None:
    say(message)


def _exit_on_interrupt() -> None:
    """A thread waits for Ctrl-C, because a handler would not run while the main one is in CBC or a restarted read."""
    interrupts, notifier = os.pipe()
    os.set_blocking(notifier, False)
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.set_wakeup_fd(notifier)
    threading.Thread(target=lambda: os.read(interrupts, 1) and os._exit(130), daemon=True).start()


class Tool(click.Command):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        # Dying of this signal is quiet, and the shell reports it as 141.
        if hasattr(signal, "SIGPIPE"):
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        _exit_on_interrupt()
        # Idle threads would spin on cores that the next tool needs.
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
        # Records are mostly small dicts that live for one batch; looking for cycles among them is wasted.
        gc.set_threshold(100_000, 5, 5)
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        import warnings

        warnings.showwarning = _warn
        with ctx:
            try:
                return super().invoke(ctx)
            except OpinionkitError as error:
                say(error)
            except OSError as error:
                say(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)
            except MemoryError:
                say("out of memory")
            ctx.exit(1)


class ToolGroup(Tool, click.Group):
    """A tool with subcommands."""


class Inputs:
    """Reads the user's files, reports what is bad in them, and goes on."""

    def __init__(self, files: Sequence[str], strict: bool, rejects: BinaryIO | None) -> None:
        self.files = list(files) or ["-"]
        self.failures = 0
        self._strict, self._rejects = strict, rejects

    def fail(self, error: InputError, line: Line | None = None) -> None:
        self.failures += 1
        if self.failures <= MOST_MESSAGES:
            say(f"{line}: {error}" if line else error)
        if line and self._rejects and not line.is_cut:
            self._rejects.write(line.content + b"\n")
        if self._strict:
            raise click.exceptions.Exit(1)

    def batches(self, prepare: Callable[[dict[str, Any]], Prepared]) -> Iterator[list[Prepared]]:
        """What `prepare` makes of each good record, in batches of whatever has arrived."""
        from opinionkit.cli.progress import Progress
        from opinionkit.records.jsonl import decode

        with Progress(self.files, click.get_current_context().command.name == "op-parse") as progress:
            for lines in self._lines():
                batch: list[Prepared] = []
                for line in lines:
                    try:
                        batch.append(prepare(decode(line)))
                    except RecordError as error:
                        if self._strict and batch:
                            yield batch
                        self.fail(error, line)
                if batch:
                    yield batch
                progress.advance(lines)

    def _lines(self) -> Iterator[list[Line]]:
        from opinionkit.records.jsonl import line_batches

        for path in self.files:
            try:
                yield from line_batches(path)
            except InputError as error:
                self.fail(error)

    def each(self, prepare: Callable[[dict[str, Any]], Prepared]) -> Iterator[Prepared]:
        for batch in self.batches(prepare):
            yield from batch


@contextmanager
def reading(files: Sequence[str], strict: bool, rejects: str | None) -> Iterator[Inputs]:
    """An Inputs whose failures, if any, end the tool with status 1."""
    if rejects and os.path.exists(rejects):
        read = [
            os.fstat(0) if path == "-" else os.stat(path)
            for path in files or ["-"]
            if path == "-" or os.path.exists(path)
        ]
        if os.path.isfile(rejects) and any(os.path.samestat(os.stat(rejects), each) for each in read):
            raise click.UsageError("--rejects names an input file, which it would overwrite")
    with ExitStack() as stack:
        inputs = Inputs(files, strict, stack.enter_context(open(rejects, "wb", buffering=0)) if rejects else None)
        yield inputs
    if inputs.failures > MOST_MESSAGES:
        say(f"{inputs.failures - MOST_MESSAGES} more bad records; {inputs.failures} in all")
    if inputs.failures:
        raise click.exceptions.Exit(1)


def write_batch(records: Iterable[Any]) -> None:
    from opinionkit.records.jsonl import encode

    write(b"".join(map(encode, records)))


def run_filter(stage: Stage, inputs: Inputs) -> None:
    from opinionkit.records.stage import BATCH_RECORDS

    if stage.needs_everything:
        write_batch(stage.process(list(inputs.each(stage.prepare))))
        return
    for batch in inputs.batches(stage.prepare):
        for start in range(0, len(batch), BATCH_RECORDS):
            write_batch(stage.process(batch[start : start + BATCH_RECORDS]))
