"""Reading the data folder, whose corpora stay in their archives."""

from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from opinionkit.errors import InputError
from opinionkit.files import fingerprint, read_archive
from opinionkit.records.jsonl import read_records

LABELLED = Path(__file__).parent / "labelled"


_hashes: dict[str, str] = {}


def hashes_read() -> dict[str, str]:
    """The start of the SHA-256 of each corpus that this process has read, by file name."""
    return dict(sorted(_hashes.items()))


def _present(corpus: Path) -> Path:
    if not corpus.is_file():
        raise InputError(f"{corpus}: this corpus is missing; docs/data.md lists what the data folder holds")
    _hashes[corpus.name] = fingerprint(corpus)
    return corpus


def labelled_lines(pattern: str) -> list[str]:
    """The lines of our model-labelled files whose names match, in order of name."""
    return [line for path in sorted(LABELLED.glob(pattern)) for line in _present(path).read_text("utf-8").splitlines()]


def json_lines(corpus: Path) -> list[Any]:
    return list(read_records(_present(corpus)))


def archived(archive: Path, pattern: str) -> Iterator[tuple[str, str]]:
    """The name and text of each file in a tar archive that matches the pattern, in order of name."""
    for name, content in sorted(read_archive(_present(archive)).items()):
        if fnmatch(name, pattern):
            yield name, content.decode(errors="replace").replace("\r\n", "\n")
