"""Who praises and attacks what."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from opinionkit.errors import RecordError
from opinionkit.records.model import SIGNS
from opinionkit.tally.names import WRITER, holder_name, is_unresolved, printed_names, target_name
from opinionkit.tally.posts import Post
from opinionkit.tally.table import Group, Row, Table
from opinionkit.tally.verdicts import VERDICT_COLUMNS, Verdicts

type _Pair = tuple[str | None, Group, str, str]


class HolderTable(Table):
    """The posts in which a holder praises or attacks a target, the commonest pair first and the writer's last."""

    columns = ("holder", "target", *VERDICT_COLUMNS)
    needs = ("opinions",)

    def __init__(self, listed: int = 0) -> None:
        super().__init__(listed)
        self._verdicts: dict[_Pair, Verdicts] = defaultdict(Verdicts)

    def check(self, post: Post) -> None:
        super().check(post)
        if (opinions := post.record["opinions"]) and not any("source" in opinion for opinion in opinions):
            raise RecordError('no opinion has a "source"; run op-sources first')

    def add(self, post: Post, group: Group = ()) -> None:
        found = [
            (holder, name, opinion, target)
            for opinion, target in post.pairs()
            if SIGNS[target["polarity"]] and (holder := holder_name(opinion)) and not is_unresolved(holder)
            if not is_unresolved(name := post.topic_called(target_name(target)) or target_name(target))
        ]
        # With one spelling in each post, the counts of different spellings can be added up at the end.
        names = printed_names(Counter(name for each in found for name in each[:2]))
        for holder, name, opinion, target in found:
            verdicts = self._verdicts[post.title, group, names[holder], names[name]]
            verdicts.add(post, opinion, target, post.number <= self.listed)

    def _rows(self) -> Iterator[Row]:
        uses: Counter[str] = Counter()
        for (_, _, *pair), verdicts in self._verdicts.items():
            uses.update(dict.fromkeys(pair, verdicts.counts["count"]))
        names, parts = printed_names(uses), defaultdict(list)
        for (title, group, holder, target), verdicts in self._verdicts.items():
            # An opinion of oneself is nearly always a mistake in finding the holder or the target.
            if names[holder] != names[target]:
                parts[title, group, names[holder], names[target]].append(verdicts)
        totals = {key: Verdicts.total(same) for key, same in parts.items()}
        for key in sorted(totals, key=lambda key: (key[2] == WRITER, -totals[key].counts["count"], key[2:])):
            title, group, holder, target = key
            yield Row(title, group, {"holder": holder, "target": target, **totals[key].cells()}, totals[key].places)
