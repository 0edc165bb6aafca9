"""Reading the data folder, whose corpora stay in their archives."""

from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from opinionkit.errors import InputError
from opinionkit.files import read_archive
from opinionkit.records.jsonl import read_records

LABELLED = Path(__file__).parent / "labelled"


def _present(corpus: Path) -> Path:
    if not corpus.is_file():
        raise InputError(f"{corpus}: this corpus is missing; docs/data.md lists what the data folder holds")
    return corpus


def json_lines(corpus: Path) -> list[Any]:
    return list(read_records(_present(corpus)))


def archived(archive: Path, pattern: str) -> Iterator[tuple[str, str]]:
    """The name and text of each file in a tar archive that matches the pattern, in order of name."""
    for name, content in sorted(read_archive(_present(archive)).items()):
        if fnmatch(name, pattern):
            yield name, content.decode(errors="replace").replace("\r\n", "\n")
