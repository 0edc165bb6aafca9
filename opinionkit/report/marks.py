"""What the views show of one post: its marked text, its confidence and its evidence."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from opinionkit.opinions.writer import is_someone_elses
from opinionkit.records.jsonl import is_number
from opinionkit.records.markup import quotations
from opinionkit.records.model import Evidence, Offsets
from opinionkit.tally.posts import NO_SIDE, Post, one_line, readable
from opinionkit.tally.reasons import reasons_of


class Segment(NamedTuple):
    """A stretch of text that has the same marks throughout, and its offset."""

    text: str
    marks: tuple[str, ...]
    start: int


def segments(post: Post) -> Iterator[Segment]:
    """The whole text without its markup, cut wherever a mark or a sentence starts or ends."""
    marked = [(quotation.start, quotation.end, "quoted") for quotation in quotations(post.text)]
    for opinion in post.record.get("opinions", ()):
        marked.append((opinion["start"], opinion["end"], opinion.get("polarity", "neutral")))
        places = [opinion, *opinion.get("targets", ())]
        marked += [(target["start"], target["end"], "target") for target in opinion.get("targets", ())]
        if opinion.get("conceded"):
            marked.append((min(place["start"] for place in places), max(place["end"] for place in places), "conceded"))
        if (source := opinion.get("source")) and is_someone_elses(opinion):
            marked.append((source["start"], source["end"], "holder"))
    changes: dict[int, list[tuple[str, int]]] = defaultdict(list)
    for start, end, mark in marked:
        changes[start].append((mark, 1))
        changes[end].append((mark, -1))
    spans: list[Offsets] = [*post.record.get("sentences", ()), *(reasons_of(post) or ())]
    text, edges = post.text, [edge for span in spans for edge in (span["start"], span["end"])]
    depths: dict[str, int] = {}
    for start, end in pairwise(sorted({0, len(text), *changes, *edges})):
        for mark, step in changes.get(start, ()):
            depths[mark] = depths.get(mark, 0) + step
            if not depths[mark]:
                del depths[mark]
        yield Segment(readable(text[start:end]), tuple(sorted(depths)), start)


def confidence(post: Post) -> float | None:
    """The probability of the post's side, if it has one."""
    given = post.record.get("confidence")
    return given if is_number(given) and post.side not in (None, NO_SIDE) else None


def is_mistake(post: Post) -> bool:
    """Whether the post has a label that differs from its side."""
    return post.gold is not None and post.side is not None and post.gold != post.side


def evidence_words(evidence: Evidence) -> str:
    """What a piece of evidence points to."""
    target = evidence.get("target")
    words = str(evidence.get("text", f"post {evidence.get('post', '')}"))
    words += f" \u2192 {target.get('text')}" if isinstance(target, dict) else ""
    return one_line(words) + (" (conceded)" if evidence.get("conceded") else "")
