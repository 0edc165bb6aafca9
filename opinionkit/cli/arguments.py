"""Checks on every command's arguments: typed text is UTF-8, and no output is also an input."""

import os
import stat
from collections.abc import Iterator
from typing import Any, NamedTuple

import click

from opinionkit.files import display_name

# No corpus has such a file, so a model may be rebuilt in the folder that it is trained from.
_MODEL_SUFFIXES = (".onnx", ".npz")


class _Text(click.types.StringParamType):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        try:
            # The locale C leaves each byte beyond ASCII as a surrogate.
            return str(value).encode(errors="surrogateescape").decode()
        except UnicodeError:
            self.fail("this is not UTF-8; set your terminal to UTF-8", param, ctx)


class _File(NamedTuple):
    role: str
    place: str | int
    """A path or a file descriptor."""

    def identity(self) -> object:
        """Equal for all the names of one regular file, even one that is not there yet. None for anything else."""
        try:
            status = os.stat(self.place)
        except OSError:
            return os.path.realpath(self.place) if isinstance(self.place, str) else None
        return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None

    def holds(self, other: _File) -> bool:
        """Whether this is a folder, and the other a file in it that may be read."""
        if isinstance(self.place, int) or isinstance(other.place, int) or not os.path.isfile(other.place):
            return False
        is_inside = os.path.realpath(other.place).startswith(os.path.join(os.path.realpath(self.place), ""))
        return is_inside and not other.place.endswith(_MODEL_SUFFIXES)


def _files(ctx: click.Context, are_written: bool) -> Iterator[_File]:
    for parameter in ctx.command.params:
        if isinstance(kind := parameter.type, click.Path) and kind.writable == are_written:
            given = ctx.params.get(parameter.name or "")
            paths = given if isinstance(given, tuple) else [given] if given else []
            for path in map(os.fspath, paths or (["-"] if kind.allow_dash else [])):
                if path == "-" and not are_written:
                    yield _File("standard input", 0)
                else:
                    flag = parameter.opts[-1] if isinstance(parameter, click.Option) else "the input"
                    yield _File(f"{flag} {display_name(path)}", path)


def _check_outputs(ctx: click.Context) -> None:
    others = list(_files(ctx, are_written=False))
    for output in [_File("standard output", 1), *_files(ctx, are_written=True)]:
        identity = output.identity()
        for other in others if identity else ():
            if identity == other.identity():
                raise click.UsageError(f"{output.role} and {other.role} are the same file; write to another", ctx)
            if other.holds(output):
                raise click.UsageError(f"{output.role} is a file of {other.role}; write to another", ctx)
        others.append(output)


class CheckedCommand(click.Command):
    """A command with those checks. An output is a `click.Path(writable=True)`, and any other path is an input."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for parameter in self.params:
            if parameter.type is click.STRING:
                parameter.type = _Text()

    def invoke(self, ctx: click.Context) -> Any:
        """Run the command, unless one of its outputs would overwrite an input."""
        _check_outputs(ctx)
        return super().invoke(ctx)
