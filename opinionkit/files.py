"""Opening users' files, and replacing files without ever leaving half of one."""

import gzip
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase, TextIOWrapper
from pathlib import Path
from typing import TextIO, cast

from opinionkit.errors import InputError

MODELS = Path(__file__).parent / "models"

type FilePath = str | os.PathLike[str]


def display_name(path: FilePath) -> str:
    """A file's name for messages and ids. Bytes that are not UTF-8 are shown as escapes."""
    return "<stdin>" if path == "-" else os.fsencode(path).decode(errors="backslashreplace")


@contextmanager
def open_bytes(path: FilePath) -> Iterator[BufferedIOBase]:
    """Open a file, a `.gz` file or `-` for standard input. A failure to read becomes an InputError."""
    try:
        if path == "-":
            yield cast(BufferedIOBase, sys.stdin.buffer)
        else:
            with gzip.open(path) if os.fspath(path).lower().endswith(".gz") else open(path, "rb") as stream:
                yield stream
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{display_name(path)}: {getattr(error, 'strerror', None) or error}") from error


@contextmanager
def open_text(
    path: FilePath,
    encoding: str = "utf-8",
    remedy: str = "save it as UTF-8",
    errors: str = "strict",
    newline: str | None = None,
) -> Iterator[TextIO]:
    """Like `open_bytes`, decoded. `errors` and `newline` are those of `open`."""
    with open_bytes(path) as stream:
        try:
            yield TextIOWrapper(stream, encoding, errors, newline)  # type: ignore[type-var]
        except UnicodeError as error:
            raise InputError(f"{display_name(path)}: not {encoding} text; {remedy}") from error


def read_text(path: FilePath) -> str:
    """The whole of a small UTF-8 file, less the byte order marks that editors and `cat` leave in it."""
    with open_text(path) as stream:
        return stream.read().replace("\ufeff", "")


def read_archive(path: FilePath) -> dict[str, bytes]:
    """The files of a tar archive, by name."""
    import tarfile

    try:
        with tarfile.open(path) as members:
            return {
                each.name: stream.read() for each in members if each.isfile() and (stream := members.extractfile(each))
            }
    except (OSError, EOFError, tarfile.TarError, zlib.error) as error:
        raise InputError(f"{path}: the archive is missing, incomplete or damaged: {error}") from error


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds."""
    target = Path(path)
    scratch = target.with_name(f".{os.getpid()}.{target.name}")
    try:
        yield scratch
        with open(scratch, "rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def fingerprint(path: FilePath) -> str:
    """The start of a file's SHA-256, which tells one model or corpus from another."""
    import hashlib

    with open(path, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:12]
