"""The field `made_with`, which gives the method and the models of each tool whose results a record holds."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from opinionkit.records.fields import STAGES, signatures
from opinionkit.records.model import Record, updated

_MOST_SIGNATURES = 5


def signed(record: Record, tool: str, signature: str) -> Record:
    """The record with a tool's signature added. A user's own `made_with` moves to `replaced`."""
    if earlier := signatures(record):
        return record | {"made_with": earlier | {tool: signature}}
    return updated(record, made_with={tool: signature})


class Signatures:
    """The different signatures of each tool among some records."""

    def __init__(self) -> None:
        self._by_tool: dict[str, set[str]] = defaultdict(set)
        self._last: dict[str, str] = {}

    def add(self, record: Mapping[str, Any]) -> None:
        """Take in a record's signatures."""
        if record.get("made_with") != self._last:
            self._last = signatures(record)
            for tool, signature in self._last.items():
                self._by_tool[tool] = set(sorted({*self._by_tool[tool], signature})[: _MOST_SIGNATURES + 1])

    def labels(self) -> list[str]:
        """`tool:signature` for each tool, in the pipeline's order. Several signatures are joined by commas."""
        found = ((tool, sorted(self._by_tool[tool])) for tool in STAGES if tool in self._by_tool)
        return [
            f"{tool}:{','.join(each[:_MOST_SIGNATURES])}{',...' * (len(each) > _MOST_SIGNATURES)}"
            for tool, each in found
        ]
