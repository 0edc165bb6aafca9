"""One HTML page that needs no network. Users' text travels as JSON, and the script sets it only as text."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files
from itertools import groupby
from string import Template
from typing import Any

from opinionkit.records.jsonl import encode
from opinionkit.records.validation import sound_evidence
from opinionkit.report.marks import confidence, evidence_words, is_mistake, segments
from opinionkit.report.separators import separators_by_side
from opinionkit.report.summary import DebateSummary, Summary, lists_by
from opinionkit.report.view import View
from opinionkit.stance.paper.associations import Associations
from opinionkit.tally.dates import day_number
from opinionkit.tally.posts import NO_SIDE, Post
from opinionkit.tally.reasons import reasons_of
from opinionkit.tally.sides import interval_note, side_probabilities
from opinionkit.tally.table import Row

_MOST_CARDS = 60
_MOST_ROWS = 100
_MOST_SEPARATORS = 15
_SCRIPTS = ("dom", "charts", "posts", "page")


def _post_data(post: Post) -> dict[str, Any]:
    has_probabilities = post.side is not None and "probabilities" in post.record
    return {
        "number": post.number,
        "id": post.id,
        "side": post.side,
        "confidence": confidence(post),
        "probabilities": [[side, round(each, 3)] for side, each in side_probabilities(post).items()]
        if has_probabilities
        else [],
        "gold": post.gold,
        "isMistake": is_mistake(post),
        "segments": [[each.text, " ".join(each.marks), each.start] for each in segments(post)],
        "reasons": [each["label"] for each in reasons_of(post) or ()],
        "evidence": [
            [str(each["kind"]), str(each["side"]), each["weight"], evidence_words(each)]
            for each in sound_evidence(post.record)
        ],
    }


def _row_data(row: Row) -> dict[str, Any]:
    return row.cells | {"places": row.places}


def _cards(lists: Sequence[tuple[str | None, list[Row]]]) -> dict[str, Any]:
    """The longest lists, each with its first rows and its full length."""
    return {
        "total": len(lists),
        "cards": [
            {"name": name, "total": len(rows), "rows": list(map(_row_data, rows[:_MOST_ROWS]))}
            for name, rows in lists[:_MOST_CARDS]
        ],
    }


def _debate_data(found: DebateSummary, is_over_time: bool) -> dict[str, Any]:
    groups = [
        {
            "name": ", ".join(name or "(blank)" for name in group),
            "day": day_number(group[0]) if is_over_time and group[0] else None,
            "rows": list(map(_row_data, rows)),
        }
        for group, rows in groupby(found.groups, lambda row: row.group)
    ]
    return {
        "title": found.title,
        "count": found.posts,
        "labelled": found.labelled,
        "mistakes": found.mistakes,
        "shares": [row.cells for row in found.sides],
        "groups": groups,
        "intervalNote": interval_note(found.sides, found.groups),
        "reasons": _cards(lists_by(found.reasons, "side")),
        "aspects": _cards(lists_by(found.aspects, "product", largest_first=True)),
        "holders": _cards(lists_by(found.holders, "holder", largest_first=True)),
    }


class PageView(View):
    """The tables of each debate, and the posts behind them."""

    def __init__(self, summary: Summary) -> None:
        self._summary = summary
        self._posts: dict[str | None, list[dict[str, Any]]] = defaultdict(list)

    def add(self, post: Post) -> str:
        self._summary.add(post)
        if post.number <= self._summary.listed:
            self._posts[post.title].append(_post_data(post))
        return ""

    def finish(self, table: Associations) -> str:
        by = self._summary.by
        debates = [
            _debate_data(found, is_over_time=len(by) == 1 and by[0].unit is not None)
            | {"by": ", ".join(each.unit or each.field for each in by), "posts": self._posts[title]}
            for title, found in self._summary.findings().items()
        ]
        tables = [
            {
                "title": counts.debate.title,
                "count": counts.documents,
                "separators": [
                    [side, [each._asdict() for each in best]]
                    for side, best in separators_by_side(counts, _MOST_SEPARATORS)
                ],
            }
            for counts in table
        ]
        made_with = self._summary.made_with.labels()
        data = encode({"debates": debates + tables, "noSide": NO_SIDE, "madeWith": made_with}).decode()
        page, style, *scripts = (
            files(__package__).joinpath("page_files", name).read_text("utf-8")
            for name in ("page.html", "page.css", *(f"{each}.js" for each in _SCRIPTS))
        )
        script = "\n".join(['"use strict";', *scripts])
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        # With "<" escaped nothing can close the script element; the rest are codes that a terminal would obey.
        escapes = {code: f"\\u{code:04x}" for code in (ord("<"), *range(127, 160))}
        return Template(page).substitute(style=style, script=script, digest=digest, data=data.translate(escapes))
