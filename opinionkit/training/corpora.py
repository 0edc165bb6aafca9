"""Reading the data folder, whose corpora stay in their archives."""

import tarfile
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from opinionkit.errors import InputError

LABELLED = Path(__file__).parent / "labelled"


def archived(archive: Path, pattern: str) -> Iterator[tuple[str, str]]:
    """The name and text of each file in a tar archive that matches the pattern, in order of name."""
    try:
        with tarfile.open(archive) as members:
            files = {
                member.name: stream.read()
                for member in members
                if fnmatch(member.name, pattern) and (stream := members.extractfile(member))
            }
    except (OSError, EOFError, tarfile.TarError) as error:
        raise InputError(
            f"{archive}: cannot read this corpus; docs/data.md lists what the data folder holds"
        ) from error
    for name in sorted(files):
        yield name, files[name].decode(errors="replace").replace("\r\n", "\n")
