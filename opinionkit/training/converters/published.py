"""Reading the plain formats that corpora are published in."""

import csv
import json
from collections.abc import Iterator
from io import StringIO
from pathlib import Path
from typing import Any

from opinionkit.files import read_text

type Converted = Iterator[dict[str, Any]]


def csv_rows(path: Path) -> Iterator[dict[str, str]]:
    """The rows of a CSV file, by the names in its header."""
    return csv.DictReader(StringIO(read_text(path)), restval="", strict=True)


def filled_lines(path: Path) -> list[str]:
    """The lines of a file that are not blank."""
    return [line for line in read_text(path).split("\n") if line.strip()]


def json_value(path: Path) -> Any:
    """What a JSON file holds."""
    return json.loads(read_text(path))
