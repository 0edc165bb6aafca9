"""One HTML page that needs no network. Users' text travels as JSON, and the script sets it only as text."""

import base64
import hashlib
from collections import defaultdict
from importlib.resources import files
from string import Template
from typing import Any

from opinionkit.records.jsonl import encode
from opinionkit.report.posts import NO_SIDE, Post, evidence_words, holder_name, is_asserted
from opinionkit.report.summary import UNSORTED, Summary, separators_by_side
from opinionkit.report.view import View
from opinionkit.stance.paper.associations import Associations
from opinionkit.stance.topics import normalized

_MOST_ASPECTS = 10
_MOST_HOLDERS = 8
_MOST_EVIDENCE = 6
_MOST_SEPARATORS = 15


def _post_data(post: Post, number: int) -> dict[str, Any]:
    return {
        "id": str(post.record.get("id", f"#{number}")),
        "side": post.side,
        "confidence": post.confidence,
        "gold": post.gold,
        "isMistake": post.is_mistake,
        "segments": [[each.text, " ".join(each.marks), each.sentence] for each in post.segments()],
        "pairs": [
            [
                post.aspect(target),
                target["polarity"],
                normalized(holder_name(opinion) or ""),
                post.sentence_at(opinion["start"]),
                is_asserted(opinion),
            ]
            for opinion, target in post.pairs()
        ],
        "evidence": [
            [each["kind"], each["side"], each["weight"], evidence_words(each)]
            for each in post.evidence[:_MOST_EVIDENCE]
        ],
        "moreEvidence": max(0, len(post.evidence) - _MOST_EVIDENCE),
    }


class PageView(View):
    def __init__(self, most_posts: int) -> None:
        self._most_posts, self._count = most_posts, 0
        self._summaries: dict[str, Summary] = defaultdict(Summary)
        self._posts: dict[str, list[dict[str, Any]]] = defaultdict(list)

    def add(self, post: Post) -> str:
        self._count += 1
        self._summaries[post.title].add(post)
        if self._count <= self._most_posts:
            self._posts[post.title].append(_post_data(post, self._count))
        return ""

    def finish(self, table: Associations) -> str:
        debates = [
            {
                "title": title,
                "count": summary.posts,
                "labelled": summary.labelled,
                "mistakes": summary.mistakes,
                "shares": summary.shares(),
                "aspects": summary.aspects_by_side(_MOST_ASPECTS),
                "holders": summary.leading_holders(_MOST_HOLDERS),
                "posts": self._posts[title],
            }
            for title, summary in self._summaries.items()
        ]
        tables = [
            {
                "title": " vs ".join(counts.debate.names),
                "count": counts.documents,
                "separators": [
                    [side, [each._asdict() for each in best]]
                    for side, best in separators_by_side(counts, _MOST_SEPARATORS)
                ],
            }
            for counts in table
        ]
        data = encode({"debates": debates + tables, "noSide": NO_SIDE, "unsorted": UNSORTED}).decode()
        page, style, script = (
            files(__package__).joinpath(f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
        )
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        # With "<" escaped nothing can close the script element; the rest are codes that a terminal would obey.
        escapes = {code: f"\\u{code:04x}" for code in (ord("<"), *range(127, 160))}
        return Template(page).substitute(style=style, script=script, digest=digest, data=data.translate(escapes))
