"""Each side's reasons, by the posts that give them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from opinionkit.errors import RecordError
from opinionkit.records.model import Reason
from opinionkit.tally.posts import NO_SIDE, Post
from opinionkit.tally.sides import side_order
from opinionkit.tally.table import Group, Place, Row, Table

type _Side = tuple[str | None, Group, str]


def reasons_of(post: Post) -> list[Reason] | None:
    """A post's `reasons`, or None when it has none or a field of the user's own has that name."""
    given = post.record.get("reasons")
    is_sound = isinstance(given, list) and all(
        isinstance(each, dict)
        and isinstance(each.get("label"), str)
        and type(each.get("start")) is type(each.get("end")) is int
        and 0 <= each["start"] <= each["end"] <= len(post.text)
        for each in given
    )
    return given if is_sound else None


class ReasonTable(Table):
    """Each side's reasons. `count` is the posts that give one, and `share` is their part of the side's posts."""

    columns = ("side", "reason", "count", "share")
    needs = ("side", "reasons")
    ranked_within = ("side",)

    def __init__(self, listed: int = 0) -> None:
        super().__init__(listed)
        self._posts: Counter[_Side] = Counter()
        self._counts: dict[_Side, Counter[str]] = defaultdict(Counter)
        self._places: dict[tuple[_Side, str], list[Place]] = defaultdict(list)

    def check(self, post: Post) -> None:
        super().check(post)
        if reasons_of(post) is None:
            raise RecordError('"reasons" must be a list of objects with "label", "start" and "end"; run op-reasons')

    def add(self, post: Post, group: Group = ()) -> None:
        if post.side is None or post.side == NO_SIDE:
            return
        side = post.title, group, post.side
        self._posts[side] += 1
        for label, reason in {each["label"]: each for each in reversed(reasons_of(post) or [])}.items():
            self._counts[side][label] += 1
            if post.number <= self.listed:
                self._places[side, label].append((post.number, reason["start"], reason["end"]))

    def _rows(self) -> Iterator[Row]:
        for key in sorted(self._counts, key=lambda key: side_order(key[2])):
            title, group, side = key
            for label, count in sorted(self._counts[key].items(), key=lambda item: (-item[1], item[0])):
                cells = {"side": side, "reason": label, "count": count, "share": round(count / self._posts[key], 4)}
                yield Row(title, group, cells, {"count": self._places[key, label]})
