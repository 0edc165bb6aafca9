"""The stage behind op-parse."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from opinionkit.files import FilePath
from opinionkit.methods import PARSERS
from opinionkit.provenance import signature
from opinionkit.records.fields import without_stale
from opinionkit.records.model import Record, Sentence, updated
from opinionkit.records.stage import Stage, check_choice
from opinionkit.records.validation import check_text
from opinionkit.syntax.bundled import BundledParser
from opinionkit.syntax.stanza_parser import StanzaParser


class Parse(Stage):
    """Adds `sentences`. `model` is a parser from op-train, or the folder of Stanza's models."""

    tool = "op-parse"

    def __init__(
        self,
        parser: str = PARSERS[0],
        *,
        model: FilePath | None = None,
        text_field: str = "text",
        threads: int | None = None,
    ) -> None:
        back_end = StanzaParser if check_choice("parser", parser, PARSERS) == "stanza" else BundledParser
        self._parse: Callable[[Sequence[str]], list[list[Sentence]]] = back_end(model, threads)
        self._text_field = text_field
        self.signature = signature(parser, {"parser": model} if back_end is BundledParser else {})

    def prepare(self, record: Mapping[str, Any]) -> Record:
        """The record with the chosen field as its `text`, and without the results of an earlier parse."""
        check_text(record, self._text_field)
        prepared, text = cast(Record, record), record[self._text_field]
        if "text" in record and record["text"] != text:
            prepared = without_stale(prepared, ["text"])
        return super().prepare(updated(prepared, text=text))

    def process(self, records: Sequence[Record]) -> list[Record]:
        """The records with their `sentences`."""
        parsed = self._parse([record["text"] or "" for record in records])
        return [updated(record, sentences=sentences) for record, sentences in zip(records, parsed, strict=True)]
