"""A record as the views show it, whatever stages have run."""

import html
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from opinionkit.errors import RecordError
from opinionkit.records.jsonl import is_number
from opinionkit.records.markup import quotations
from opinionkit.records.model import Evidence, Opinion, Record, Target
from opinionkit.records.validation import checked
from opinionkit.stance.clues import is_someone_elses
from opinionkit.stance.labels import side_name
from opinionkit.stance.topics import Debate, TopicNames, normalized, optional_debate

NO_SIDE = "no side"
WRITER = "the writer"
_LINE_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
_PRONOUNS = frozenset("it this that they them he him she her which what one thing i you we".split())


def readable(text: str) -> str:
    return html.unescape(_LINE_BREAK.sub("\n", text) if "<" in text else text)


def holder_name(opinion: Opinion) -> str | None:
    if not (source := opinion.get("source")):
        return None
    if not is_someone_elses(opinion):
        return WRITER
    if not source.get("quoted"):
        return readable(source["text"])
    return f"{source['text']} (quoted)" if source["text"][0].isalnum() else "a quoted post"


def is_asserted(opinion: Opinion) -> bool:
    """Whether an opinion is the writer's own, and more than a concession."""
    return not (opinion.get("conceded") or is_someone_elses(opinion))


class Segment(NamedTuple):
    text: str
    marks: tuple[str, ...]
    sentence: int


@dataclass
class Post:
    record: Record
    debate: Debate | None
    side: str | None
    """NO_SIDE for a post that favours neither, and None when op-side has not run."""
    gold: str | None

    @property
    def text(self) -> str:
        return self.record["text"] or ""

    @property
    def title(self) -> str:
        named = self.record.get("debate")
        return str(named) if named else " vs ".join(self.debate.names) if self.debate else "All posts"

    @property
    def confidence(self) -> float | None:
        confidence = self.record.get("confidence")
        return confidence if is_number(confidence) and self.side != NO_SIDE else None

    @property
    def is_mistake(self) -> bool:
        return self.gold is not None and self.side is not None and normalized(self.gold) != normalized(self.side)

    @property
    def evidence(self) -> list[Evidence]:
        """A user's own field of that name is not ours to show."""
        listed = self.record.get("evidence")
        return [
            each
            for each in (listed if isinstance(listed, list) else [])
            if isinstance(each, dict) and is_number(each.get("weight")) and {"kind", "side"} <= each.keys()
        ]

    def pairs(self) -> Iterator[tuple[Opinion, Target]]:
        return (
            (opinion, target) for opinion in self.record.get("opinions", ()) for target in opinion.get("targets", ())
        )

    def aspect(self, target: Target) -> str | None:
        """The name that a target is counted under; a pronoun that was not resolved has none."""
        meant = target.get("refers_to", target)
        if self.debate and (side := self.debate.topic_named(meant["text"])) is not None:
            return self.debate.names[side]
        name = normalized(
            meant["text"] if "refers_to" in target or " " in target["text"] else target.get("lemma", meant["text"])
        )
        return None if name in _PRONOUNS else name

    def sentence_at(self, offset: int) -> int:
        return max(
            0, bisect_right(self.record.get("sentences", ()), offset, key=lambda sentence: sentence["start"]) - 1
        )

    def segments(self) -> Iterator[Segment]:
        """The text in stretches that each have the same marks throughout."""
        marked = [(quotation.start, quotation.end, "quoted") for quotation in quotations(self.text)]
        for opinion in self.record.get("opinions", ()):
            marked.append((opinion["start"], opinion["end"], opinion.get("polarity", "neutral")))
            places = [opinion, *opinion.get("targets", ())]
            marked += [(target["start"], target["end"], "target") for target in opinion.get("targets", ())]
            if opinion.get("conceded"):
                marked.append(
                    (min(place["start"] for place in places), max(place["end"] for place in places), "conceded")
                )
            if (source := opinion.get("source")) and is_someone_elses(opinion):
                marked.append((source["start"], source["end"], "holder"))
        changes: dict[int, list[tuple[str, int]]] = defaultdict(list)
        for start, end, mark in marked:
            changes[start].append((mark, 1))
            changes[end].append((mark, -1))
        text, starts = self.text, [sentence["start"] for sentence in self.record.get("sentences", ())]
        depths: dict[str, int] = {}
        for start, end in pairwise(sorted({0, len(text), *changes, *starts})):
            for mark, step in changes.get(start, ()):
                depths[mark] = depths.get(mark, 0) + step
                if not depths[mark]:
                    del depths[mark]
            yield Segment(readable(text[start:end]), tuple(sorted(depths)), self.sentence_at(start))


def evidence_words(evidence: Evidence) -> str:
    """What a piece of evidence points to."""
    target = evidence.get("target")
    words = str(evidence.get("text", f"post {evidence.get('post', '')}"))
    words += f" \u2192 {target.get('text')}" if isinstance(target, dict) else ""
    return readable(words) + (" (conceded)" if evidence.get("conceded") else "")


def post_of(record: Mapping[str, Any], topics: TopicNames | None) -> Post:
    prepared = checked(record, needs=(), uses=("sentences", "opinions"))
    debate = optional_debate(record, topics)

    def label(holder: Any) -> str | None:
        if not isinstance(holder, Mapping) or "side" not in holder:
            return None
        try:
            name = side_name(holder["side"], debate)
        except RecordError:
            return str(holder["side"])
        return NO_SIDE if name is None else name if debate else str(holder["side"])

    return Post(prepared, debate, label(record), label(record.get("gold")))
