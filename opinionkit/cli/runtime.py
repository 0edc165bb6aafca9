"""What every tool does alike: signals, messages, exit status, and reading and writing records."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from opinionkit.cli.arguments import CheckedCommand
from opinionkit.errors import InputError, OpinionkitError, RecordError
from opinionkit.files import display_name
from opinionkit.printable import printable

if TYPE_CHECKING:
    from opinionkit.records.jsonl import Line
    from opinionkit.records.stage import Stage

MOST_MESSAGES = 20
_WRITE_BYTES = 1 << 20


def say(message: object) -> None:
    """One line on standard error, under the tool's name."""
    _say_as(click.get_current_context().find_root().command.name, message)


def _say_as(tool: str | None, message: object) -> None:
    clear_line = "\r\x1b[K" if sys.stderr.isatty() else ""
    # A message that cannot be written must not cost the records that follow.
    with suppress(OSError):
        os.write(2, f"{clear_line}{tool}: {printable(str(message))}\n".encode(sys.stderr.encoding, "backslashreplace"))


def write(content: bytes | bytearray) -> None:
    """Write to standard output."""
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


def _fill_closed_streams() -> None:
    """Keep our own files off the descriptor of a closed stream. Using a closed input or output is still an error."""
    for name, mode, access in (("stdin", "r", os.O_WRONLY), ("stdout", "w", os.O_RDONLY), ("stderr", "w", os.O_WRONLY)):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode, encoding="utf-8", closefd=False))


class Tool(CheckedCommand):
    """A command that ends quietly on a signal, and with one line on an error."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        """Set up the process, then parse the arguments and run."""
        _fill_closed_streams()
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
        try:
            return super().main(*args, **kwargs)
        except OSError as error:  # click could not write the help or the version
            _say_as(self.name, f"cannot write the output: {error.strerror}")
            # A normal exit would try to write it again.
            os._exit(1)

    def invoke(self, ctx: click.Context) -> Any:
        """Run the command, with each warning and error as one line on standard error."""
        import warnings

        warnings.showwarning = _warn
        with ctx:
            try:
                return super().invoke(ctx)
            except OpinionkitError as error:
                say(error)
            except OSError as error:
                place = f"{display_name(str(error.filename))}: " if error.filename else ""
                say(f"{place}{error.strerror or error}")
                # A subcommand's help may still be in Python's buffer, which would fail again at exit.
                os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            except MemoryError:
                say("out of memory")
            ctx.exit(1)


class ToolGroup(Tool, click.Group):
    """A tool with subcommands."""

    command_class = CheckedCommand


class Inputs:
    """Reads the user's files, reports what is bad in them, and goes on."""

    def __init__(self, files: Sequence[str], strict: bool, rejects: BinaryIO | None) -> None:
        self.files = list(files) or ["-"]
        self.failures = 0
        self._strict, self._rejects = strict, rejects

    def fail(self, error: InputError, line: Line | None = None) -> None:
        """Report a bad record or file, and keep its line if the user asked for that."""
        self.failures += 1
        if self.failures <= MOST_MESSAGES:
            say(f"{line}: {error}" if line else error)
        if line and self._rejects and not line.is_cut:
            self._rejects.write(line.content + b"\n")
        if self._strict:
            raise click.exceptions.Exit(1)

    def batches[Prepared](
        self, prepare: Callable[[dict[str, Any]], Prepared], unread: Collection[str] = ()
    ) -> Iterator[list[Prepared]]:
        """What `prepare` makes of each good record less its `unread` fields, in batches of whatever has arrived."""
        from opinionkit.cli.progress import progress
        from opinionkit.records.jsonl import decode

        with progress(self.files, click.get_current_context().command.name == "op-parse") as advance:
            for lines in self._lines():
                batch: list[Prepared] = []
                for line in lines:
                    try:
                        batch.append(prepare(decode(line, unread)))
                    except RecordError as error:
                        if self._strict and batch:
                            yield batch
                        self.fail(error, line)
                if batch:
                    yield batch
                advance(lines)

    def _lines(self) -> Iterator[list[Line]]:
        from opinionkit.records.jsonl import line_batches

        for path in self.files:
            try:
                yield from line_batches(path)
            except InputError as error:
                self.fail(error)

    def each[Prepared](self, prepare: Callable[[dict[str, Any]], Prepared]) -> Iterator[Prepared]:
        """What `prepare` makes of each good record, one at a time."""
        for batch in self.batches(prepare):
            yield from batch


@contextmanager
def reading(files: Sequence[str], strict: bool, rejects: str | None) -> Iterator[Inputs]:
    """An Inputs whose failures, if any, end the tool with status 1."""
    with ExitStack() as stack:
        # Each line is appended in one write, so any number of tools can share the file.
        inputs = Inputs(files, strict, stack.enter_context(open(rejects, "ab", buffering=0)) if rejects else None)
        yield inputs
    if inputs.failures > MOST_MESSAGES:
        say(f"{inputs.failures - MOST_MESSAGES} more bad records; {inputs.failures} in all")
    if inputs.failures:
        raise click.exceptions.Exit(1)


def start_csv() -> None:
    """Write a byte order mark if standard output is a new file. Without it Excel misreads accents."""
    if sys.stdout.seekable() and not sys.stdout.isatty() and not os.fstat(1).st_size:
        write("\ufeff".encode())


def write_batch(records: Iterable[Any]) -> None:
    """Write records to standard output as JSON Lines."""
    from opinionkit.records.jsonl import encode

    # Not joined: orjson gives even a short line a buffer of kilobytes, and a table has millions of lines.
    pending = bytearray()
    for record in records:
        pending += encode(record)
        if len(pending) >= _WRITE_BYTES:
            write(pending)
            pending = bytearray()
    write(pending)


def run_filter(stage: Stage, inputs: Inputs) -> None:
    """Pass the good records through a stage to standard output."""
    from opinionkit.records.stage import BATCH_RECORDS

    if stage.needs_everything:
        write_batch(stage.results(list(inputs.each(stage.prepare))))
        return
    for batch in inputs.batches(stage.prepare):
        for start in range(0, len(batch), BATCH_RECORDS):
            write_batch(stage.results(batch[start : start + BATCH_RECORDS]))
