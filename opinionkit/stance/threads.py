"""Deciding a whole thread at once: an author keeps to one side, and a reply opposes its parent unless it agrees."""

import warnings
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

from opinionkit.errors import RecordError
from opinionkit.records.model import Record
from opinionkit.stance.clues import Clue
from opinionkit.stance.ilp import SCALE, Link, solve
from opinionkit.stance.topics import Debate, normalized

# In log-odds. They are judgements: no public threads have these fields to fit them on.
AUTHOR_WEIGHT = 2.0
REPLY_WEIGHT = 1.0
_NOBODY = frozenset({"", "[deleted]", "[removed]", "anonymous"})
_TRUTH = dict.fromkeys(["true", "yes", "1"], True) | dict.fromkeys(["false", "no", "0", ""], False)


def _name(value: Any) -> str:
    """Ids from a spreadsheet are strings where those from JSON are numbers."""
    return "" if value is None else str(value).strip()


def agrees(record: Mapping[str, Any]) -> bool:
    if (truth := _TRUTH.get(_name(record.get("agrees")).lower())) is None:
        raise RecordError('"agrees" must be true or false')
    return truth


def _links(records: Sequence[Record], debates: Sequence[Debate]) -> list[Link]:
    """Variables past the last post stand for authors, so that an author's n posts need n links and not n squared."""
    threads = [
        (normalized(_name(record.get("debate"))), *map(normalized, debate.names))
        for record, debate in zip(records, debates, strict=True)
    ]
    by_id: dict[Hashable, list[int]] = defaultdict(list)
    by_author: dict[Hashable, list[int]] = defaultdict(list)
    for index, (record, thread) in enumerate(zip(records, threads, strict=True)):
        by_id[thread, _name(record.get("id"))].append(index)
        if (author := normalized(_name(record.get("author")))) not in _NOBODY:
            by_author[thread, author].append(index)
    repeated = [posts for posts in by_author.values() if len(posts) > 1]
    links = [
        Link(post, len(records) + author, True, round(AUTHOR_WEIGHT * SCALE))
        for author, posts in enumerate(repeated)
        for post in posts
    ]
    author_of = {link.first: link.second for link in links}
    for index, (record, thread) in enumerate(zip(records, threads, strict=True)):
        parents = by_id.get((thread, parent), []) if (parent := _name(record.get("reply_to"))) else []
        if len(parents) > 1:
            warnings.warn(f'several posts have the id "{parent}", so replies to it are not linked', stacklevel=2)
        # Someone who answers their own post is carrying on, not arguing.
        elif parents and author_of.get(index, index) != author_of.get(parents[0], parents[0]):
            links.append(Link(index, parents[0], agrees(record), round(REPLY_WEIGHT * SCALE)))
    return links


def _groups(neighbours: Mapping[int, list[tuple[int, Link]]]) -> Iterator[list[int]]:
    seen: set[int] = set()
    for first in neighbours:
        if first not in seen:
            seen.add(first)
            group = [first]
            for member in group:
                for other, _ in neighbours[member]:
                    if other not in seen:
                        seen.add(other)
                        group.append(other)
            yield group


def thread_clues(
    records: Sequence[Record], debates: Sequence[Debate], margins: Sequence[int], seconds: float
) -> list[list[Clue]]:
    """For each post, what the others say about it once its whole group is at its optimum."""
    neighbours: dict[int, list[tuple[int, Link]]] = defaultdict(list)
    for link in _links(records, debates):
        neighbours[link.first].append((link.second, link))
        neighbours[link.second].append((link.first, link))
    clues: list[list[Clue]] = [[] for _ in records]
    for group in _groups(neighbours):
        own = {member: margins[member] if member < len(records) else 0 for member in group}
        if not any(own.values()):
            continue
        local = {member: i for i, member in enumerate(group)}
        links = [
            link._replace(first=local[member], second=local[other])
            for member in group
            for other, link in neighbours[member]
            if link.first == member
        ]
        chosen, is_best = solve(list(own.values()), links, seconds)
        if not is_best:
            posts = sum(member < len(records) for member in group)
            warnings.warn(
                f"a group of {posts} posts hit the time limit of {seconds:g} s; its sides may not be the best",
                stacklevel=2,
            )
        side = dict(zip(group, chosen, strict=True))
        # When turning the whole group round is just as good, it says nothing about anyone.
        if sum(-margin if side[member] else margin for member, margin in own.items()) == 0:
            continue
        for member in group:
            is_author = member >= len(records)
            # An author's side is credited to their post that speaks most clearly for it.
            voices = sorted(
                (other for other, _ in neighbours[member] if is_author),
                key=lambda post: own[post] if side[member] else -own[post],
            )
            for other, link in neighbours[member]:
                if other < len(records):
                    voice = voices[voices[0] == other] if is_author else member
                    favoured = side[member] if link.is_same else 1 - side[member]
                    kind = "author" if is_author else "reply"
                    clues[other].append(Clue(kind, favoured, link.weight / SCALE, post=records[voice].get("id")))
    return clues
