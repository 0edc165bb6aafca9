"""The record that every tool reads and writes. It is a plain dict, so fields that we do not know pass through."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Any, Literal, NotRequired, TypedDict, cast

type Polarity = Literal["positive", "negative", "neutral"]
SIGNS: dict[str, int] = {"positive": 1, "negative": -1, "neutral": 0}
POLARITIES: dict[int, Polarity] = {1: "positive", -1: "negative", 0: "neutral"}
USER_INPUTS = ("text", "topics")
"""Fields that a tool may write but that are no results, and so never go stale."""


class Offsets(TypedDict):
    """A stretch of a record's text, in code points. `end` is just past it."""

    start: int
    end: int


class Span(Offsets):
    """Offsets, with the text between them."""

    text: str


class Word(Span):
    """A word as in Universal Dependencies. `head` counts from 1 within the sentence, and is 0 for the root."""

    lemma: str
    upos: str
    head: int
    deprel: str
    entity: NotRequired[str]
    agent: NotRequired[int]


class Sentence(Offsets):
    """A sentence and its parsed words."""

    words: list[Word]


class Target(Span):
    """What an opinion is about, and the polarity towards it."""

    polarity: Polarity
    lemma: NotRequired[str]
    refers_to: NotRequired[Span]
    owner: NotRequired[Span]
    name: NotRequired[str]


class Source(TypedDict):
    """Who holds an opinion: the writer, or a phrase of the text."""

    kind: Literal["writer", "phrase"]
    text: NotRequired[str]
    start: NotRequired[int]
    end: NotRequired[int]
    head: NotRequired[Offsets]
    name: NotRequired[str]
    quoted: NotRequired[bool]
    score: NotRequired[float]
    rules: NotRequired[list[str]]


class Opinion(Span, total=False):
    """The words that express an opinion, and what the stages have found out about it."""

    polarity: Polarity
    targets: list[Target]
    rule: str
    conceded: bool
    participant: bool
    participant_score: float
    source: Source | None
    sources: list[Source]


class Evidence(TypedDict):
    """One thing that counted for a side, and its weight."""

    kind: str
    side: str
    weight: float
    text: NotRequired[str]
    start: NotRequired[int]
    end: NotRequired[int]
    target: NotRequired[Span]
    conceded: NotRequired[bool]
    post: NotRequired[Any]


class Reason(Offsets):
    """A sentence, and the label of the reason that it gives."""

    label: str


class Gold(TypedDict, total=False):
    """The right answers, under the names of the predicted fields."""

    side: str | None
    opinions: list[Opinion]
    targets: list[Target]
    sentences: list[Sentence]


class Record(TypedDict, total=False):
    """One text and all that is known of it. opinionkit-record(5) describes the fields."""

    id: Any
    text: str
    topics: list[str | list[str]]
    sentences: list[Sentence]
    opinions: list[Opinion]
    side: str | None
    probabilities: dict[str, float]
    stances: dict[str, str | None]
    confidence: float | None
    made_with: dict[str, str]
    evidence: list[Evidence]
    reasons: list[Reason]
    gold: Gold
    replaced: dict[str, Any]
    debate: Any
    author: Any
    reply_to: Any
    agrees: bool | None


def span(text: str, start: int, end: int) -> Span:
    """The span of a text between two offsets."""
    return {"text": text[start:end], "start": start, "end": end}


def opinion_at(text: str, start: int, end: int) -> Opinion:
    """An opinion that is only its span so far."""
    return {"text": text[start:end], "start": start, "end": end}


def target_at(place: Span, polarity: Polarity) -> Target:
    """A target with this span and polarity."""
    return {"text": place["text"], "start": place["start"], "end": place["end"], "polarity": polarity}


def phrase_at(text: str, start: int, end: int) -> Source:
    """A source that is the phrase between two offsets."""
    return {"kind": "phrase", "text": text[start:end], "start": start, "end": end}


def overlap(first: Mapping[str, Any], second: Mapping[str, Any]) -> bool:
    """Whether two spans share a character."""
    return bool(first["start"] < second["end"] and second["start"] < first["end"])


class Regions:
    """Stretches of a text, which may overlap."""

    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        ordered = sorted(spans)
        self._starts = [start for start, _ in ordered]
        self._furthest = [0, *accumulate((end for _, end in ordered), max)]

    def hold(self, offset: int) -> bool:
        """Whether an offset is within one of the stretches."""
        return offset < self._furthest[bisect_right(self._starts, offset)]


def _setting_aside(original: dict[str, Any], name: str, value: Any) -> dict[str, Any]:
    """A copy with the value under `replaced`. An older one keeps its place there, and this one goes a level deeper."""
    replaced = original.get("replaced", {})
    if not isinstance(replaced, dict):
        replaced = {"replaced": replaced}
    if name in replaced and replaced[name] != value:
        return original | {"replaced": _setting_aside(replaced, name, value)}
    return original | {"replaced": replaced | {name: value}}


def updated[Fields: (Record, Opinion, Target)](original: Fields, **fields: Any) -> Fields:
    """A copy with these fields set. What stood in them moves to `replaced`, but for an input that stays the same."""
    copy: dict[str, Any] = dict(original)
    for name, value in fields.items():
        if name in copy and not (name in USER_INPUTS and copy[name] == value):
            copy = _setting_aside(copy, name, copy[name])
        copy[name] = value
    return cast(Fields, copy)


def retired[Fields: (Record, Opinion, Target)](original: Fields, names: Iterable[str]) -> Fields:
    """The record or opinion with those of the named fields that it has moved to `replaced`. It is not changed."""
    result = cast(dict[str, Any], original)
    for name in names:
        if name in result:
            result = _setting_aside(result, name, result[name])
            del result[name]
    return cast(Fields, result)


def all_sources(opinion: Opinion) -> list[Source]:
    """`sources` where several are right or proposed, or else the one `source`."""
    source = opinion.get("source")
    return opinion.get("sources") or ([source] if source else [])


def is_within(head: Mapping[str, Any] | None, sources: Iterable[Source]) -> bool:
    """Whether a word is part of one of the sources. None is the writer."""
    return any(
        source["kind"] == "writer" if head is None else source["kind"] == "phrase" and overlap(head, source)
        for source in sources
    )
