"""The share of each side."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from opinionkit.errors import RecordError
from opinionkit.records.jsonl import is_number
from opinionkit.stance.labels import side_name
from opinionkit.tally.estimates import Sums, corrected, sample_gap, wilson
from opinionkit.tally.posts import NO_SIDE, Post
from opinionkit.tally.table import Group, Place, Row, Table, natural_order

LEAST_LABELS = 10
"""With fewer labels than this a group's shares are not corrected, as they would be mostly noise."""
_SUSPECT_GAP = 4
_ROUNDING = 0.02


def side_probabilities(post: Post) -> dict[str, float]:
    """The probability of each side and of none. Without `probabilities`, the post's side has it all."""
    given = post.record.get("probabilities")
    if given is None or not post.debate:
        return {post.side or NO_SIDE: 1.0}
    found = {}
    for name, probability in given.items() if isinstance(given, dict) else [("", None)]:
        side = post.debate.side_called(name)
        if side is None or not is_number(probability) or probability < 0:
            raise RecordError(f'"probabilities" must give a number for some of the sides: {", ".join(post.sides)}')
        found[post.sides[side]] = probability
    if (rest := 1 - sum(found.values())) < -_ROUNDING:
        raise RecordError('"probabilities" add up to more than 1')
    return found | {NO_SIDE: max(0.0, rest)}


@dataclass
class _Counts:
    posts: Counter[str] = field(default_factory=Counter)
    labelled: int = 0
    sums: dict[str, Sums] = field(default_factory=lambda: defaultdict(Sums))
    places: dict[str, list[Place]] = field(default_factory=lambda: defaultdict(list))

    def add(self, side: str, gold: str | None, probabilities: dict[str, float]) -> None:
        self.posts[side] += 1
        for name, probability in probabilities.items():
            sums = self.sums[name]
            if gold is None:
                sums.unlabelled += probability
                sums.unlabelled_squares += probability**2
            else:
                sums.labelled += probability
                sums.labelled_squares += probability**2
        if gold is not None:
            self.labelled += 1
            self.sums[gold].labels += 1
            self.sums[gold].products += probabilities.get(gold, 0)


class SideTable(Table):
    """Each side's share. `count` is the posts that op-side gave it; labels may have `corrected` the `share`."""

    columns = ("side", "count", "share", "low", "high", "labelled", "corrected")
    needs = ("side",)

    def __init__(self, listed: int = 0) -> None:
        super().__init__(listed)
        self._counts: dict[tuple[str | None, Group], _Counts] = defaultdict(_Counts)
        self._sides: dict[str | None, set[str]] = defaultdict(set)

    def check(self, post: Post) -> None:
        super().check(post)
        if post.side is None:
            side_name(post.record["side"], post.debate)

    def add(self, post: Post, group: Group = ()) -> None:
        if post.side is None:
            return
        probabilities = side_probabilities(post)
        counts = self._counts[post.title, group]
        counts.add(post.side, post.gold, probabilities)
        self._sides[post.title].update(post.sides or (post.side, post.gold or NO_SIDE))
        if post.number <= self.listed:
            counts.places[post.side].append((post.number, 0, 0))

    def _rows(self) -> Iterator[Row]:
        for (title, group), counts in self._counts.items():
            sides = sorted(self._sides[title] | {NO_SIDE}, key=side_order)
            total, labelled = counts.posts.total(), counts.labelled
            sums = [counts.sums[side] for side in sides]
            if is_corrected := labelled >= min(LEAST_LABELS, total):
                estimates = corrected(sums, labelled, total - labelled)
                gaps = (sample_gap(each, labelled, total - labelled) for each in sums)
                if labelled < total and max(gaps) > _SUSPECT_GAP:
                    warnings.warn(
                        f"{title or 'all posts'}: the labelled posts do not look like a random sample, so the shares "
                        "may be off; draw one with op-tally sample",
                        stacklevel=1,
                    )
            else:
                estimates = [wilson(counts.posts[side] / total, total) for side in sides]
            for side, estimate in zip(sides, estimates, strict=True):
                name, shares = None if side == NO_SIDE else side, (round(each, 4) for each in estimate)
                values = name, counts.posts[side], *shares, labelled, is_corrected
                yield Row(title, group, dict(zip(self.columns, values, strict=True)), {"count": counts.places[side]})


def side_order(side: str) -> tuple[object, ...]:
    """A sort key: "for" comes first and no side last."""
    return side == NO_SIDE, side != "for", natural_order([side])


def interval_note(rows: Sequence[Row], parts: Sequence[Row] = ()) -> str:
    """A sentence or two on what the intervals of some rows allow for. `parts` are rows that divide the same posts."""
    labels = {(row.debate, row.group): row.cells["labelled"] for row in rows if row.cells["corrected"]}
    if not labels:
        return (
            "The shares are as op-side counts them. The 95% intervals do not allow for its errors; "
            f"for that, label a random sample (op-tally sample) with at least {LEAST_LABELS} posts in each group."
        )
    note = (
        f"The shares are corrected by {sum(labels.values()):,} labels, so they can differ from op-side's counts. "
        "The 95% intervals allow for its errors, if the labelled posts are a random sample."
    )
    if all(row.cells["corrected"] for row in [*rows, *parts]):
        return note
    return f"{note} Rows marked * have under {LEAST_LABELS} labels: they are not corrected, and allow for no errors."
