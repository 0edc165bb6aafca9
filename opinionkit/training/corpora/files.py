"""Reading the data folder, whose corpora stay in their archives."""

import hashlib
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from opinionkit.errors import InputError
from opinionkit.files import fingerprint, read_archive
from opinionkit.records.jsonl import read_records
from opinionkit.records.model import Record
from opinionkit.records.mpqa import read_mpqa

LABELLED = Path(__file__).parent / "labelled"


_hashes: dict[str, str] = {}


def hashes_read() -> dict[str, str]:
    """The start of the SHA-256 of each corpus that this process has read, by file name."""
    return dict(sorted(_hashes.items()))


def records_fingerprint(records: Iterable[Record]) -> str:
    """Identifies a set of texts with their labels, whatever their order."""
    lines = sorted(repr((record["text"], record.get("gold"))) for record in records)
    return hashlib.sha256("".join(lines).encode()).hexdigest()[:12]


def _present(corpus: Path) -> Path:
    if not corpus.is_file():
        raise InputError(f"{corpus}: this corpus is missing; docs/data.md lists what the data folder holds")
    _hashes[corpus.name] = fingerprint(corpus)
    return corpus


def labelled_lines(pattern: str) -> list[str]:
    """The lines of our model-labelled files whose names match, in order of name."""
    return [line for path in sorted(LABELLED.glob(pattern)) for line in _present(path).read_text("utf-8").splitlines()]


def json_lines(corpus: Path) -> list[Any]:
    """The records of a corpus, whose hash is noted for the model's file."""
    return list(read_records(_present(corpus)))


def mpqa_sentences(data: Path) -> list[Record]:
    """The sentences of the MPQA corpus, which may be a folder or an archive."""
    records = list(read_mpqa(data / "mpqa"))
    _hashes["mpqa"] = records_fingerprint(records)
    return records


def archived(archive: Path, pattern: str) -> Iterator[tuple[str, str]]:
    """The name and text of each file in a tar archive that matches the pattern, in order of name."""
    for name, content in sorted(read_archive(_present(archive)).items()):
        if fnmatch(name, pattern):
            yield name, content.decode(errors="replace").replace("\r\n", "\n")
