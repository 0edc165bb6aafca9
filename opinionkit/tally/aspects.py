"""What is praised and attacked in each product."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from opinionkit.opinions.writer import writers_targets
from opinionkit.records.markup import quotations
from opinionkit.records.model import SIGNS
from opinionkit.tally.aspect_words import OVERALL, aspect_of
from opinionkit.tally.names import printed_names
from opinionkit.tally.posts import Post
from opinionkit.tally.table import Group, Row, Table
from opinionkit.tally.verdicts import VERDICT_COLUMNS, Verdicts

# A word with more doubt than this for each use, and for one use more, stands for a product, which is no aspect.
_MOST_DOUBT = 0.4


class AspectTable(Table):
    """The posts whose writers praise or attack an aspect of a product. Concessions and quotations are left out."""

    columns = ("product", "aspect", *VERDICT_COLUMNS)
    needs = ("opinions",)
    ranked_within = ("product",)

    def __init__(self, listed: int = 0) -> None:
        super().__init__(listed)
        self._verdicts: dict[tuple[str | None, Group, str | None, str], Verdicts] = defaultdict(Verdicts)
        self._words: dict[str, Counter[str]] = defaultdict(Counter)
        self._doubts: dict[str, float] = defaultdict(float)

    def add(self, post: Post, group: Group = ()) -> None:
        quoted = [(each.start, each.end) for each in quotations(post.text)]
        found = [
            (aspect, opinion, target)
            for opinion, target in writers_targets(post.record, quoted)
            if SIGNS[target["polarity"]] and not opinion.get("conceded") and (aspect := aspect_of(post, target))
        ]
        # "The Camry has good brakes" praises the brakes, and not also the Camry.
        narrower = {(aspect.product, opinion["start"]) for aspect, opinion, _ in found if aspect.key != OVERALL}
        for aspect, opinion, target in found:
            if aspect.key == OVERALL and (aspect.product, opinion["start"]) in narrower:
                continue
            self._words[aspect.key][OVERALL if aspect.key == OVERALL else aspect.word] += 1
            self._doubts[aspect.key] += aspect.doubt
            if aspect.product or not post.debate:
                verdicts = self._verdicts[post.title, group, aspect.product, aspect.key]
                verdicts.add(post, opinion, target, post.number <= self.listed)

    def _rows(self) -> Iterator[Row]:
        uses: Counter[str] = Counter()
        for (_, _, product, _), verdicts in self._verdicts.items():
            uses.update({product: verdicts.counts["count"]} if product else {})
        products, parts = printed_names(uses), defaultdict(list)
        for (title, group, product, key), verdicts in self._verdicts.items():
            if self._doubts[key] <= _MOST_DOUBT * ((words := self._words[key]).total() + 1):
                aspect = min(words, key=lambda word: (-words[word], word))
                parts[title, group, products[product] if product and not title else product, aspect].append(verdicts)
        totals = {key: Verdicts.total(same) for key, same in parts.items()}
        sizes: Counter[str | None] = Counter()
        for (_, _, product, _), total in totals.items():
            sizes[product] += total.counts["count"] if product else 0
        ranks = {
            key: (-sizes[key[2]], key[2] or "", key[3] != OVERALL, -total.counts["count"], key[3])
            for key, total in totals.items()
        }
        for title, group, product, aspect in sorted(totals, key=ranks.__getitem__):
            total = totals[title, group, product, aspect]
            yield Row(title, group, {"product": product, "aspect": aspect, **total.cells()}, total.places)
