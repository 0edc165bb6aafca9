"""Who wrote each post, which post it answers, and what it repeats from earlier ones."""

import re
import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from opinionkit.errors import RecordError
from opinionkit.records.markup import PlainText
from opinionkit.stance.clues import Spans
from opinionkit.stance.reader.post import sentences
from opinionkit.stance.topics import normalized

type Post = Mapping[str, Any]
_NOBODY = frozenset({"", "[deleted]", "[removed]", "anonymous", "nan"})
_TRUTH = dict.fromkeys(["true", "yes", "1"], True) | dict.fromkeys(["false", "no", "0"], False)
# Reddit's replies name a parent by its kind and id, and pandas writes the ids of a column with gaps as floats.
_ID = re.compile(r"t[13]_(\w+)|(\d+)\.0+")
_WORD = re.compile(r"\w+")
# Shorter sentences recur by chance.
_LEAST_WORDS_FROM_PARENT, _LEAST_WORDS_FROM_THREAD = 3, 6


def field_name(value: Any) -> str:
    """An id or a name as text, the same however a spreadsheet or an export wrote it."""
    name = "" if value is None else str(value).strip()
    return match[1] or match[2] if (match := _ID.fullmatch(name)) else name


def author_of(post: Post) -> str | None:
    """The author's name, unless it stands for nobody in particular."""
    name = normalized(field_name(post.get("author")))
    return None if name in _NOBODY else name


def stated_agreement(post: Post) -> bool | None:
    """A reply's `agrees`, if it has one."""
    given = field_name(post.get("agrees")).lower()
    if given and given not in _TRUTH:
        raise RecordError('"agrees" must be true or false')
    return _TRUTH.get(given)


def find_parents(posts: Sequence[Post]) -> list[int | None]:
    """The index of the post that each post of a debate answers. Warns of replies that cannot be linked."""
    by_id: dict[str, list[int]] = defaultdict(list)
    for index, post in enumerate(posts):
        by_id[field_name(post.get("id"))].append(index)
    parents: list[int | None] = []
    unlinked = []
    for index, post in enumerate(posts):
        name = field_name(post.get("reply_to"))
        found = by_id.get(name, []) if name else []
        if len(found) > 1:
            found = [other for other in found if posts[other].get("thread") == post.get("thread")]
        parents.append(found[0] if len(found) == 1 and found[0] != index else None)
        unlinked += [name] if name and len(found) != 1 else []
    if unlinked:
        problem = f'the "reply_to" of {len(unlinked):,} posts, such as "{min(unlinked)}", is the id of no one post'
        warnings.warn(f"{problem} of their debate, so they are not linked", stacklevel=2)
    return parents


def _roots_and_depths(parents: Sequence[int | None]) -> list[tuple[int, int]]:
    found: dict[int, tuple[int, int]] = {}
    for first in range(len(parents)):
        path: dict[int, None] = {}
        post: int | None = first
        while post is not None and post not in found and post not in path:
            path[post], post = None, parents[post]
        root, depth = found[post] if post in found else (next(reversed(path), first), -1)
        found |= {member: (root, depth + step) for step, member in enumerate(reversed(path), 1)}
    return [found[post] for post in range(len(parents))]


def repeated_spans(posts: Sequence[Post], parents: Sequence[int | None]) -> list[Spans]:
    """For each post, the sentences that its parent or an earlier post of its thread by another author has.

    A post is earlier when its id is a lower number or, where ids are not numbers, when it is nearer the root.
    """
    threads: dict[object, list[tuple[int, int]]] = defaultdict(list)
    ids = [field_name(post.get("id")) for post in posts]
    are_numbers = all(name.isdecimal() and len(name) < 30 for name in ids)
    for index, (root, depth) in enumerate(_roots_and_depths(parents)):
        threads[field_name(posts[index].get("thread")) or root].append(
            (int(ids[index]) if are_numbers else depth, index)
        )
    repeated: list[Spans] = [()] * len(posts)
    for members in (members for members in threads.values() if len(members) > 1):
        first_seen: dict[str, tuple[int, object]] = {}
        worded = {index: _worded_sentences(posts[index]["text"] or "") for _, index in members}
        for time, index in sorted(members):
            author, parent, spans = author_of(posts[index]) or index, parents[index], []
            is_answer = parent in worded and author_of(posts[parent]) != author
            answered = f" {' '.join(words for words, _ in worded[parent])} " if is_answer and parent is not None else ""
            for words, place in worded[index]:
                since, writer = first_seen.setdefault(words, (time, author))
                count = words.count(" ") + 1
                is_from_thread = count >= _LEAST_WORDS_FROM_THREAD and since < time and writer != author
                if is_from_thread or (count >= _LEAST_WORDS_FROM_PARENT and f" {words} " in answered):
                    spans.append(place)
            repeated[index] = spans
    return repeated


def _worded_sentences(text: str) -> list[tuple[str, tuple[int, int]]]:
    shown = PlainText(text)
    return [
        (" ".join(_WORD.findall(each[0].lower())), shown.original_span(*each.span())) for each in sentences(shown.text)
    ]
