"""Sentences that give a reason, and sentences that do not."""

from collections.abc import Iterator
from pathlib import Path

from opinionkit.training.corpora.files import json_lines, labelled_lines


def _lines(name: str) -> list[str]:
    return [line for line in labelled_lines(name) if not line.startswith("#")]


def reason_sentences(data: Path) -> Iterator[tuple[str, bool]]:
    """Model-labelled sentences, of the corpora and of our own, each with whether it gives a reason."""
    texts: dict[str, str] = {}
    for line in _lines("reasons-sentences.txt"):
        if " " in line:
            identity, start, end, label = line.split()
            yield texts[identity][int(start) : int(end)], label == "1"
        else:
            texts = {record["id"]: record["text"] for record in json_lines(data / line)}
    yield from ((line[2:], line[0] == "1") for line in _lines("reasons-contrasts.txt"))
