"""Finding the field or column that a user names."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

_MOST_LISTED = 30


@lru_cache(maxsize=1 << 12)
def column_key(name: str) -> str:
    """A column's name without its differences of case and spacing."""
    return " ".join(name.replace("_", " ").split()).casefold()


def find_name(names: Iterable[str], wanted: str) -> str | None:
    """The name that is the wanted one, or else the first that differs from it only in case and spacing."""
    alike = [name for name in names if column_key(name) == column_key(wanted)]
    return wanted if wanted in alike else next(iter(alike), None)


def find_field(value: Any, path: str) -> Any:
    """The value of a field, or of one inside it such as `gold.side`, in any case and spacing. KeyError if none."""
    if isinstance(value, Mapping):
        if (name := path if path in value else find_name(value, path)) is not None:
            return value[name]
        first, _, rest = path.partition(".")
        if rest:
            return find_field(find_field(value, first), rest)
    raise KeyError(path)


def _paths(record: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for name, value in record.items():
        if isinstance(value, dict) and value:
            yield from _paths(value, f"{prefix}{name}.")
        else:
            yield prefix + name


def listed(names: Iterable[str]) -> str:
    """The first few names, for a message."""
    shown = [name[:40] for name in islice(names, _MOST_LISTED + 1)]
    return ", ".join(shown if len(shown) <= _MOST_LISTED else [*shown[:-1], "..."]) or "none"


def listed_fields(record: Mapping[str, Any]) -> str:
    """The paths that `find_field` can find in a record, for a message."""
    return listed(_paths(record))
