"""A CSV row for each post, or for each opinion and target."""

from collections.abc import Iterator
from typing import Any

from opinionkit.records.cells import csv_lines
from opinionkit.records.fields import signatures
from opinionkit.records.model import Target
from opinionkit.records.validation import sound_evidence
from opinionkit.report.marks import confidence, evidence_words
from opinionkit.report.separators import Separator, separators
from opinionkit.report.view import View
from opinionkit.stance.paper.associations import Associations
from opinionkit.tally.aspect_words import OVERALL, aspect_of
from opinionkit.tally.names import holder_name
from opinionkit.tally.posts import NO_SIDE, Post
from opinionkit.tally.reasons import reasons_of

_POST_COLUMNS = ["id", "debate", "side", "confidence", "gold_side"]
_COLUMNS = {
    "post": [*_POST_COLUMNS, "text", "opinions", "evidence", "reasons"],
    "opinion": [*_POST_COLUMNS, *"opinion start end target aspect polarity conceded holder sentence".split()],
}


def _aspect(post: Post, target: Target) -> str | None:
    aspect = aspect_of(post, target)
    return (aspect.key == OVERALL and aspect.product) or aspect.word if aspect else None


def _opinion_rows(post: Post) -> Iterator[list[Any]]:
    for opinion in post.record.get("opinions", ()):
        sentence = post.sentence_at(opinion["start"])
        context = post.text[sentence["start"] : sentence["end"]] if post.record.get("sentences") else None
        abouts: list[list[str | None]] = [
            [target["text"], _aspect(post, target), target["polarity"]] for target in opinion.get("targets", ())
        ]
        for about in abouts or [[None, None, opinion.get("polarity")]]:
            place = opinion["text"], opinion["start"], opinion["end"]
            yield [*place, *about, opinion.get("conceded"), holder_name(opinion), context]


def _post_row(post: Post) -> list[Any]:
    evidence = (
        f"{each['side']} {each['weight']:.2f} {each['kind']}: {evidence_words(each)}"
        for each in sound_evidence(post.record)
    )
    count = len(post.record["opinions"]) if "opinions" in post.record else None
    return [post.text, count, " | ".join(evidence), " | ".join(each["label"] for each in reasons_of(post) or ())]


def _own_fields(post: Post, columns: list[str]) -> dict[str, Any]:
    """Whatever the fixed columns do not show. A field that has the name of one of them gets "own_" in front."""
    fields: dict[str, Any] = dict(post.record)
    is_shown = {
        "side": post.side is not None,
        "confidence": post.side is not None and (confidence(post) is not None or "evidence" in fields),
        "evidence": sound_evidence(post.record) == fields.get("evidence"),
        "reasons": reasons_of(post) is not None,
        "made_with": bool(signatures(fields)),
    } | dict.fromkeys(("id", "debate", "text", "topics", "sentences", "opinions"), True)
    own = {name: value for name, value in fields.items() if not is_shown.get(name)}
    if isinstance(gold := own.get("gold"), dict):
        shown = ("side", "opinions", "sentences")
        own |= {f"gold.{name}": value for name, value in own.pop("gold").items() if name not in shown}
        own |= {"gold.side": gold["side"]} if post.gold is None and gold.get("side") else {}
    if isinstance(own.get("replaced"), dict):
        own |= {f"replaced.{name}": value for name, value in own.pop("replaced").items()}
    renamed: dict[str, Any] = {}
    for name, value in own.items():
        free = name
        while free in columns or free == "other" or (free != name and free in own):
            free = f"own_{free}"
        renamed[free] = value
    return renamed


class SpreadsheetView(View):
    """Fixed columns, then the first record's own fields, then `other` for those that only later records have."""

    def __init__(self, rows: str, is_for_terminal: bool) -> None:
        self._rows, self._is_for_terminal = rows, is_for_terminal
        self._own_columns: list[str] | None = None

    def add(self, post: Post) -> str:
        own = _own_fields(post, _COLUMNS[self._rows])
        rows: list[list[Any]] = []
        if self._own_columns is None:
            self._own_columns = list(own)
            rows.append([*_COLUMNS[self._rows], *self._own_columns, "other"])
        side, gold = (None if name == NO_SIDE else name for name in (post.side, post.gold))
        first = [post.record.get("id"), post.title, side, confidence(post), gold]
        last = [*(own.pop(name, None) for name in self._own_columns), own or None]
        middles = _opinion_rows(post) if self._rows == "opinion" else [_post_row(post)]
        return csv_lines(rows + [[*first, *middle, *last] for middle in middles], self._is_for_terminal)

    def finish(self, table: Associations) -> str:
        rows = [[counts.debate.title, *each] for counts in table for each in separators(counts)]
        return csv_lines([["debate", *Separator._fields], *rows], self._is_for_terminal) if rows else ""
