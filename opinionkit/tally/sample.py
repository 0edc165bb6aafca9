"""A random sample of each debate's posts, for people to label."""

import heapq
import random
from collections import defaultdict
from collections.abc import Iterator

from opinionkit.tally.posts import Post
from opinionkit.tally.table import Group, Row, Table


class SampleTable(Table):
    """Random posts to label, with `side` left blank. With the same seed a larger sample holds a smaller."""

    columns = ("id", "text", "side", "choices")
    needs = ()

    def __init__(self, size: int, seed: int) -> None:
        super().__init__()
        self._size, self._rng = size, random.Random(seed)
        self._drawn: dict[str | None, list[tuple[float, str, str, tuple[str, ...]]]] = defaultdict(list)

    def add(self, post: Post, group: Group = ()) -> None:
        drawn = self._drawn[post.title]
        push = heapq.heappush if len(drawn) < self._size else heapq.heappushpop
        push(drawn, (self._rng.random(), post.id, post.text, post.sides))

    def _rows(self) -> Iterator[Row]:
        # In random order, so that the top of a sheet that was left half done is a random sample too.
        for title, drawn in self._drawn.items():
            for _, identity, text, sides in sorted(drawn, reverse=True):
                choices = " | ".join([*sides, "none"]) if sides else None
                yield Row(title, (), {"id": identity, "text": text, "side": None, "choices": choices})
