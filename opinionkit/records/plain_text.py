"""Posts in plain text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from opinionkit.records.rows import BOM, Row


def looks_tab_separated(start: Sequence[str]) -> bool:
    """Whether a file's first lines all have the same number of tabs, and not only to indent them."""
    lines = [line for line in start if line.strip()]
    return len(lines) > 1 and len({line.count("\t") for line in lines}) == 1 and "\t" in lines[0].strip()


def read_plain_text(lines: Iterable[str], name: str, unit: str) -> Iterator[Row]:
    """A row with an `id` and a `text` for each line, each paragraph or the whole file."""
    numbered = ((number, line.lstrip(BOM)) for number, line in enumerate(lines, 1))
    if unit == "line":
        posts: Iterable[Iterable[tuple[int, str]]] = ([each] for each in numbered if each[1].strip())
    else:
        runs = groupby(numbered, lambda each: unit == "file" or bool(each[1].strip()))
        posts = (run for is_post, run in runs if is_post)
    for post in posts:
        numbers, parts = zip(*post, strict=True)
        source, identity = "".join(parts), name if unit == "file" else f"{name}:{numbers[0]}"
        yield Row(numbers[0], source.rstrip("\n"), fields={"id": identity, "text": source.strip()})
