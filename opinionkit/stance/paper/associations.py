"""The association table: what op-mine counted, and the probabilities that follow from it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from opinionkit.errors import InputError, RecordError
from opinionkit.files import FilePath
from opinionkit.records.jsonl import decode, is_number, line_batches
from opinionkit.records.model import SIGNS, Target
from opinionkit.stance.topics import Debate, debate_between, normalized

FORMAT = "opinionkit-associations"
FORMAT_VERSION = 1
_DECIMALS = 4

type TopicPolarity = tuple[int, str]


def target_key(target: Target, debate: Debate) -> tuple[str, int | None]:
    """What a target is filed under, and the topic that it names, if any. A resolved pronoun stands for its noun."""
    meant = target.get("refers_to")
    topic = debate.topic_named((meant or target)["text"])
    noun = meant["text"].rsplit(None, 1)[-1] if meant else target.get("lemma") or target["text"]
    return normalized(noun if topic is None else debate.names[topic]), topic


@dataclass
class DebateCounts:
    """What op-mine counted for one pair of topics."""

    debate: Debate
    window: int
    documents: int = 0
    mentions: Counter[int] = field(default_factory=Counter)
    """For each side, the documents that name its topic."""
    near: dict[tuple[str, str], Counter[TopicPolarity]] = field(default_factory=lambda: defaultdict(Counter))
    """For each target and polarity, how often it stood in the vicinity of each opinion about a topic."""
    nouns: dict[str, list[int]] = field(default_factory=lambda: defaultdict(lambda: [0, 0]))
    """For each noun, the documents that it shares with each side's topic."""

    def support(self, target: str, polarity: str, smoothing: float = 0) -> tuple[float, float]:
        """The paper's w and u (equations 2 and 3). `smoothing` adds sightings that favour neither side."""
        if not (seen := self.near.get((target, polarity))) or not (total := seen.total() + smoothing):
            return 0, 0
        return (seen[0, "positive"] + seen[1, "negative"]) / total, (seen[0, "negative"] + seen[1, "positive"]) / total

    def closer_topic(self, noun: str) -> int | None:
        """The side whose topic has the higher PMI with a noun. The noun's own frequency cancels out."""
        shared = self.nouns.get(noun, (0, 0))
        first, second = shared[0] * max(1, self.mentions[1]), shared[1] * max(1, self.mentions[0])
        return None if first == second else int(second > first)

    def rows(self) -> Iterator[dict[str, Any]]:
        """This debate's header, pairs and nouns, as JSON objects."""
        names = self.debate.names
        yield {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "topics": self.debate.topics,
            "window": self.window,
            "documents": self.documents,
            "mentions": {name: self.mentions[side] for side, name in enumerate(names)},
        }
        for (target, polarity), seen in sorted(self.near.items()):
            counts = {name: {each: seen[side, each] for each in SIGNS} for side, name in enumerate(names)}
            shares = {
                name: {each: round(count / (seen.total() or 1), _DECIMALS) for each, count in row.items()}
                for name, row in counts.items()
            }
            yield {"target": target, "polarity": polarity, "counts": counts, "probabilities": shares}
        for noun in sorted(self.nouns):
            yield {"noun": noun, "documents": dict(zip(names, self.nouns[noun], strict=True))}


def _count(value: Any) -> int:
    if not is_number(value) or value < 0 or value != int(value):
        raise RecordError("a count must be a whole number, 0 or more")
    return int(value)


def _by_side(row: Mapping[str, Any], name: str, debate: Debate) -> Iterator[tuple[int, Any]]:
    for topic, value in row[name].items():
        if (side := debate.side_called(topic)) is None:
            raise RecordError(f'"{topic}" is not a topic of the header above')
        yield side, value


def _polarity(name: str) -> str:
    if normalized(name) not in SIGNS:
        raise RecordError(f'"{name}" is not positive, negative or neutral')
    return normalized(name)


def _pair_counts(row: Mapping[str, Any], debate: Debate) -> Counter[TopicPolarity]:
    def cells(name: str) -> dict[TopicPolarity, Any]:
        return {
            (side, _polarity(each)): value for side, by in _by_side(row, name, debate) for each, value in by.items()
        }

    seen = Counter({cell: _count(value) for cell, value in cells("counts").items()})
    for cell, share in cells("probabilities").items() if "probabilities" in row else ():
        if abs(share - seen[cell] / (seen.total() or 1)) > 0.005:
            raise RecordError('"probabilities" do not follow from "counts"; edit the counts and delete "probabilities"')
    # Most cells are zero, and would take most of a table's memory.
    return +seen


class Table(NamedTuple):
    """A debate's counts as a post sees them. `order` gives the counts' side for each of the post's."""

    counts: DebateCounts
    order: list[int]

    def support(self, target: Target, smoothing: float = 0) -> list[float]:
        """What a pair says for each of the post's sides."""
        support = self.counts.support(target_key(target, self.counts.debate)[0], target["polarity"], smoothing)
        return [support[side] for side in self.order]

    def closer_topic(self, noun: str) -> int | None:
        """The post's topic that has the higher PMI with a noun."""
        side = self.counts.closer_topic(noun)
        return None if side is None else self.order.index(side)


def two_sided(debate: Debate) -> Debate:
    """The debate, if the paper's methods can take it."""
    if (count := len(debate.topics)) != 2:
        raise RecordError(f"mining and the methods topic, pmi and prob need exactly two topics, not {count}")
    return debate


def missing_debate(debate: Debate) -> str:
    """The message for a debate that a table lacks."""
    if len(debate.topics) != 2:
        return "an association table serves only debates of two topics"
    return f'the association table has nothing on "{debate.title}"; mine one for these topics'


class Associations:
    """The counts for any number of debates."""

    def __init__(self) -> None:
        self._debates: dict[tuple[str, ...], DebateCounts] = {}
        self._keys: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        """For each name of a topic, the debates that have it."""
        self._pooled: set[Debate] = set()
        self._open: DebateCounts | None = None

    def __iter__(self) -> Iterator[DebateCounts]:
        return (self._debates[key] for key in sorted(self._debates))

    def counts(self, debate: Debate, window: int) -> DebateCounts:
        """The counts to add to. Spellings and aliases are pooled in a way that does not depend on their order."""
        key = tuple(map(normalized, two_sided(debate).names))
        counts = self._debates.get(key) or self._debates.setdefault(key, DebateCounts(debate, window))
        if counts.window != window:
            raise RecordError(f"tables mined with windows of {counts.window} and {window} sentences do not add up")
        if debate not in self._pooled:
            self._pooled.add(debate)
            for name in (name for topic in debate.topics for name in topic):
                self._keys[normalized(name)].add(key)
            both = zip(counts.debate.topics, debate.topics, strict=True)
            counts.debate = debate_between([[min(old[0], new[0]), *sorted({*old[1:], *new[1:]})] for old, new in both])
        return counts

    def for_debate(self, debate: Debate) -> Table | None:
        """The counts for a debate's two topics, under any of their names and in either order."""
        if len(debate.topics) != 2:
            return None
        if exact := self._debates.get(tuple(map(normalized, debate.names))):
            return Table(exact, [0, 1])
        first, second = (
            set().union(*(self._keys.get(normalized(name), ()) for name in topic)) for topic in debate.topics
        )
        for counts in (self._debates[key] for key in sorted(first & second)):
            sides = [{counts.debate.side_called(name) for name in topic} - {None} for topic in debate.topics]
            if sides in ([{0}, {1}], [{1}, {0}]):
                return Table(counts, [0, 1] if sides[0] == {0} else [1, 0])
        return None

    def rows(self) -> Iterator[dict[str, Any]]:
        """The table as JSON objects: for each debate a header, then its pairs, then its nouns."""
        for counts in self:
            yield from counts.rows()

    @classmethod
    def read(cls, *paths: FilePath) -> Self:
        """The sum of the tables in these files."""
        table = cls()
        for path in paths:
            table._open = None
            for line in (line for batch in line_batches(path) for line in batch):
                try:
                    table.add_row(decode(line))
                except RecordError as error:
                    raise InputError(f"{line}: {error}") from None
        return table

    def takes(self, row: Mapping[str, Any]) -> bool:
        """Whether a row is a table's header, or follows one."""
        return row.get("format") == FORMAT or self._open is not None

    def add_row(self, row: Mapping[str, Any]) -> None:
        """Add a header, or a pair or noun of the last header's debate. A bad row raises RecordError."""
        try:
            self._open = self._add_row(row, self._open)
        except KeyError, TypeError, AttributeError:
            raise RecordError("not a header, a pair or a noun as op-mine writes them") from None

    def _add_row(self, row: Mapping[str, Any], counts: DebateCounts | None) -> DebateCounts:
        if row.get("format") == FORMAT:
            if row["version"] != FORMAT_VERSION:
                raise RecordError(f"table format {row['version']!r} is unknown to this release; upgrade opinionkit")
            counts = self.counts(debate_between(row["topics"]), _count(row["window"]))
            counts.documents += _count(row["documents"])
            counts.mentions.update({side: _count(n) for side, n in _by_side(row, "mentions", counts.debate)})
        elif counts is None:
            raise RecordError("not an association table: its first line must be the header that op-mine writes")
        elif "noun" in row:
            shared = {side: _count(n) for side, n in _by_side(row, "documents", counts.debate)}
            totals = counts.nouns[normalized(row["noun"])]
            for side, documents in shared.items():
                totals[side] += documents
        else:
            counts.near[normalized(row["target"]), _polarity(row["polarity"])].update(_pair_counts(row, counts.debate))
        return counts
