"""A record as the tables and views read it, whatever stages have run."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, cast

from opinionkit.errors import RecordError
from opinionkit.records.markup import PlainText
from opinionkit.records.model import Offsets, Opinion, Record, Sentence, Target, Word
from opinionkit.records.validation import check_opinions, check_sentence_offsets, check_text
from opinionkit.stance.labels import side_name
from opinionkit.stance.topics import Debate, TopicNames, normalized, optional_debate
from opinionkit.tally.labels import Labels
from opinionkit.tally.portrayals import without_portrayals

NO_SIDE = "no side"
_EMPHASIS = re.compile(r"(?<!\w)\*\*+|\*\*+(?!\w)")
type _Names = tuple[str | None, tuple[str, ...], tuple[str, ...]]
_START, _END = itemgetter("start"), itemgetter("end")


def readable(text: str) -> str:
    """Forum text without its tags, with its entities decoded."""
    shown = PlainText(text).text
    return _EMPHASIS.sub("", shown) if "**" in shown else shown


def one_line(text: str) -> str:
    """`readable`, with single spaces for all white space."""
    return " ".join(readable(text).split())


@dataclass(slots=True)
class Post:
    """A checked record, with its debate and sides in the spelling that the tables use."""

    record: Record
    number: int
    """Its place in the input, from 1."""
    debate: Debate | None
    title: str | None
    """The name of its debate, which no other debate has."""
    topics: tuple[str, ...]
    sides: tuple[str, ...]
    """Like `topics`, empty when the debate is unknown."""
    side: str | None
    """NO_SIDE for a post that takes none, and None when op-side has not run."""
    gold: str | None = None

    @property
    def id(self) -> str:
        """The record's own id, or else its number."""
        own = self.record.get("id")
        return f"#{self.number}" if own is None or own == "" else str(own)

    @property
    def text(self) -> str:
        """The text as it was saved."""
        return self.record["text"] or ""

    def topic_named(self, phrase: str) -> str | None:
        """The printed name of the one topic that a phrase mentions."""
        topic = self.debate.topic_named(phrase) if self.debate else None
        return None if topic is None else self.topics[topic]

    def topic_called(self, name: str) -> str | None:
        """The printed name of the topic that has exactly this name or alias."""
        if not self.debate:
            return None
        topics = zip(self.topics, self.debate.topics, strict=True)
        return next((printed for printed, names in topics if normalized(name) in map(normalized, names)), None)

    def pairs(self) -> Iterator[tuple[Opinion, Target]]:
        """Each opinion with each of its targets."""
        opinions = self.record.get("opinions", ())
        return ((opinion, target) for opinion in opinions for target in opinion.get("targets", ()))

    def sentence_at(self, offset: int) -> Offsets:
        """The sentence around an offset. A text that was not parsed is one sentence."""
        sentences = self.record.get("sentences")
        if not sentences:
            return {"start": 0, "end": len(self.text)}
        return sentences[max(0, bisect_right(sentences, offset, key=_START) - 1)]

    def words_around(self, place: Offsets) -> tuple[list[Word], range]:
        """The words of the sentence in which a span starts, and which of them it touches. They are not checked."""
        words = cast(Sentence, self.sentence_at(place["start"])).get("words", [])
        first = bisect_right(words, place["start"], key=_END)
        return words, range(first, bisect_right(words, place["end"] - 1, first, key=_START))


class PostReader:
    """Call it on each record in turn to get its Post. `topics` win over a record's own, and `labels` over its gold.

    Without `with_opinions`, a post's sentences and opinions are not checked, and must not be used.
    """

    def __init__(
        self, topics: TopicNames | None = None, labels: Labels | None = None, with_opinions: bool = True
    ) -> None:
        self._topics, self._labels, self._with_opinions = topics, labels, with_opinions
        self._count = 0
        self._debates: dict[tuple[str, str], _Names] = {}
        self._titles: set[str] = set()
        self._spellings: dict[tuple[str | None, str], str] = {}

    def _names(self, named: str, debate: Debate | None) -> _Names:
        key = named, debate.key if debate else ""
        if key not in self._debates:
            title = named or (debate.title if debate else "")
            if title in self._titles:
                title += f": {debate.title if debate else 'no topics'}"
            self._titles.add(title)
            self._debates[key] = (title, debate.names, debate.sides) if debate else (title or None, (), ())
        return self._debates[key]

    def _side(self, label: Any, post: Post) -> str:
        if (name := side_name(label, post.debate)) is None:
            return NO_SIDE
        if post.debate:
            return post.sides[post.debate.sides.index(name)]
        return self._spellings.setdefault((post.title, normalized(name)), str(label))

    def __call__(self, record: Mapping[str, Any]) -> Post:
        self._count += 1
        text = check_text(record)
        if self._with_opinions and "sentences" in record:
            check_sentence_offsets(record["sentences"], text)
        if self._with_opinions and "opinions" in record:
            check_opinions(record["opinions"], text)
            record = without_portrayals(record)
        debate = optional_debate(record, self._topics)
        title, topics, sides = self._names(str(record.get("debate") or ""), debate)
        post = Post(cast(Record, record), self._count, debate, title, topics, sides, None)
        gold = record.get("gold")
        if "side" in record:
            try:
                post.side = self._side(record["side"], post)
            except RecordError:
                # Unless op-side wrote it, this is a field of the user's own that has the same name.
                if "evidence" in record:
                    raise
        if self._labels and (label := self._labels.take(post.id, title, text)):
            try:
                post.gold = self._side(label.side, post)
            except RecordError as error:
                raise RecordError(f"{label.place}: {error}") from None
        elif post.side is not None and isinstance(gold, dict) and "side" in gold and gold["side"] != "":
            post.gold = self._side(gold["side"], post)
        return post

    def finish(self) -> None:
        """Call this after the last record. It objects to labels that matched no post."""
        if self._labels:
            self._labels.finish()
