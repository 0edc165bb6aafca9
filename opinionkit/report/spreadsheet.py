"""A CSV row for each post, or for each opinion and target."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from opinionkit.printable import printable
from opinionkit.records.jsonl import encode
from opinionkit.records.model import Target
from opinionkit.report.posts import NO_SIDE, Post, evidence_words, holder_name
from opinionkit.report.summary import Separator, separators
from opinionkit.report.view import View
from opinionkit.stance.paper.associations import Associations

_POST_COLUMNS = ["id", "debate", "side", "confidence", "gold_side"]
_COLUMNS = {
    "post": [*_POST_COLUMNS, "text", "opinions", "evidence"],
    "opinion": [
        *_POST_COLUMNS,
        "opinion",
        "start",
        "end",
        "target",
        "aspect",
        "polarity",
        "conceded",
        "holder",
        "sentence",
    ],
}
_SHOWN_ELSEWHERE = frozenset({"sentences", "topics", "gold", *_COLUMNS["post"]})
_FORMULA = re.compile(r"[\t\r]|\s*(?:[=@]|[+-](?!\d+(?:\.\d+)?\Z))")


def _cell(value: Any, is_for_terminal: bool) -> Any:
    if isinstance(value, dict | list):
        value = encode({"": value})[4:-2].decode()
    if not isinstance(value, str):
        return value
    # A spreadsheet would run this as a formula.
    text = f"'{value}" if _FORMULA.match(value) else value
    return printable(text) if is_for_terminal else text


def _opinion_rows(post: Post) -> Iterator[list[Any]]:
    sentences = post.record.get("sentences")
    for opinion in post.record.get("opinions", ()):
        sentence = sentences[post.sentence_at(opinion["start"])] if sentences else None
        context = post.text[sentence["start"] : sentence["end"]] if sentence else None
        targets: list[Target | None] = [*opinion.get("targets", ())]
        for target in targets or [None]:
            about = (
                [target["text"], post.aspect(target), target["polarity"]]
                if target
                else [None, None, opinion.get("polarity")]
            )
            yield [
                opinion["text"],
                opinion["start"],
                opinion["end"],
                *about,
                opinion.get("conceded"),
                holder_name(opinion),
                context,
            ]


class SpreadsheetView(View):
    def __init__(self, rows: str, is_for_terminal: bool) -> None:
        self._rows, self._is_for_terminal = rows, is_for_terminal
        self._own_columns: list[str] | None = None

    def _csv(self, rows: Iterable[Iterable[Any]]) -> str:
        text = io.StringIO()
        csv.writer(text).writerows([_cell(value, self._is_for_terminal) for value in row] for row in rows)
        return text.getvalue()

    def add(self, post: Post) -> str:
        fields: Mapping[str, Any] = post.record
        own = {name: value for name, value in fields.items() if name not in _SHOWN_ELSEWHERE}
        rows: list[list[Any]] = []
        if self._own_columns is None:
            # The header cannot wait for later records, so fields that only they have go in `other`.
            self._own_columns = [name for name in own if name not in [*_COLUMNS[self._rows], "other"]]
            rows.append([*_COLUMNS[self._rows], *self._own_columns, "other"])
        side, gold = (None if name == NO_SIDE else name for name in (post.side, post.gold))
        first = [
            fields.get("id"),
            post.title if post.debate or "debate" in fields else None,
            side,
            post.confidence,
            gold,
        ]
        last = [*(own.pop(name, None) for name in self._own_columns), own or None]
        if self._rows == "opinion":
            return self._csv(rows + [[*first, *middle, *last] for middle in _opinion_rows(post)])
        reasons = " | ".join(
            f"{each['side']} {each['weight']:.2f} {each['kind']}: {evidence_words(each)}" for each in post.evidence
        )
        count = len(post.record["opinions"]) if "opinions" in post.record else None
        return self._csv([*rows, [*first, post.text, count, reasons, *last]])

    def finish(self, table: Associations) -> str:
        rows = [[" vs ".join(counts.debate.names), *each] for counts in table for each in separators(counts)]
        return self._csv([["debate", *Separator._fields], *rows]) if rows else ""
