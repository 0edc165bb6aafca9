"""The stage behind op-reasons."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from opinionkit.files import FilePath
from opinionkit.provenance import signature
from opinionkit.reasons.candidates import Candidate, candidates
from opinionkit.reasons.embedding import Embedder
from opinionkit.reasons.matching import Match, SideReasons
from opinionkit.reasons.points import Points
from opinionkit.reasons.sampling import SentenceSample
from opinionkit.records.model import Reason, Record, updated
from opinionkit.records.stage import Stage
from opinionkit.stance.labels import side_name
from opinionkit.stance.topics import Debate, debate_of


class _Side(NamedTuple):
    debate_field: str
    debate_key: str
    number: int


class Stated(NamedTuple):
    """What op-reasons needs of a post: its side, if it has one, and the sentences that may give a reason."""

    side: _Side | None
    candidates: list[Candidate]


def _reasons(found: Sequence[Candidate], matches: Mapping[str, Match | None]) -> list[Reason]:
    """Each reason once, by its strongest sentence, the strongest first."""
    matched = [(match, each) for each in found if (match := matches[each.content])]
    reasons: dict[str, Reason] = {}
    for match, each in sorted(matched, key=lambda pair: -pair[0].strength):
        reasons.setdefault(match.label, {"label": match.label, "start": each.start, "end": each.end})
    return list(reasons.values())


class Corpus:
    """Two passes over some posts: `add` them all, then ask for their `reasons`. Only a sample stays in memory."""

    def __init__(self, embed: Embedder, points: Points | None) -> None:
        self._embed, self._points = embed, points
        self._samples: dict[_Side, SentenceSample] = defaultdict(SentenceSample)
        self._debates: dict[str, Debate] = {}
        self._reasons: dict[_Side, SideReasons] = {}

    def add(self, record: Record) -> Stated:
        """Take in a prepared record, and return what the second pass needs of it."""
        debate = debate_of(record)
        if (name := side_name(record["side"], debate)) is None:
            return Stated(None, [])
        side = _Side(str(record.get("debate") or ""), debate.key, debate.sides.index(name))
        self._debates[debate.key] = min(debate, self._debates.get(debate.key, debate), key=lambda each: each.topics)
        found = list(candidates(record, debate, name))
        if found:
            self._samples[side].add(record["text"], found)
        return Stated(side, found)

    def _reasons_of(self, side: _Side) -> SideReasons:
        if side not in self._reasons:
            debate = self._debates[side.debate_key]
            points = self._points.of(side.debate_field, debate, debate.sides[side.number]) if self._points else None
            self._reasons[side] = SideReasons(self._embed, debate, self._samples.pop(side).sightings(), points)
        return self._reasons[side]

    def reasons(self, posts: Sequence[Stated]) -> Iterable[list[Reason]]:
        """The `reasons` of each of some posts that were added."""
        contents: dict[_Side | None, list[str]] = defaultdict(list)
        for post in posts:
            contents[post.side] += [each.content for each in post.candidates]
        matches = {side: self._reasons_of(side).match(own) if side and own else {} for side, own in contents.items()}
        return (_reasons(post.candidates, matches[post.side]) for post in posts)


class Reasons(Stage):
    """Adds `reasons`. `points` is a list of reasons, or a file of them, to match in place of finding any."""

    tool = "op-reasons"
    needs_everything = True

    def __init__(
        self,
        *,
        points: FilePath | Iterable[str] | None = None,
        model: FilePath | None = None,
        threads: int | None = None,
    ) -> None:
        self._points = None if points is None else Points(points)
        self._embed = Embedder(model, threads)
        self.signature = signature("clusters" if points is None else "points", {"reasons": model})

    def prepare(self, record: Mapping[str, Any]) -> Record:
        prepared = super().prepare(record)
        side_name(prepared["side"], debate_of(prepared))
        return prepared

    def corpus(self) -> Corpus:
        """An empty corpus, for a caller that keeps the records out of memory."""
        return Corpus(self._embed, self._points)

    def process(self, records: Sequence[Record]) -> list[Record]:
        corpus = self.corpus()
        found = corpus.reasons([corpus.add(record) for record in records])
        return [updated(record, reasons=reasons) for record, reasons in zip(records, found, strict=True)]
