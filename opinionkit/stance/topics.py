"""A debate: its topics, and the sides that a post can take in it."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from opinionkit.errors import RecordError
from opinionkit.records.markup import plain
from opinionkit.stance.mentions import Matcher

type TopicNames = Sequence[str | Sequence[str]]
FOR, AGAINST = "for", "against"
MOST_TOPICS = 20


@lru_cache(maxsize=1 << 16)
def normalized(name: str) -> str:
    """A name without its differences of case, spacing and encoding."""
    return " ".join(unicodedata.normalize("NFKC", plain(name)).casefold().split())


@dataclass(frozen=True)
class Debate:
    """One to twenty topics, each with its printed name first. They are sorted, so their order can change nothing."""

    topics: tuple[tuple[str, ...], ...]

    def __hash__(self) -> int:
        return hash(self.names)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The printed name of each topic."""
        return tuple(topic[0] for topic in self.topics)

    @cached_property
    def sides(self) -> tuple[str, ...]:
        """What `side` can be: for and against when there is one topic, and otherwise the topics' names."""
        return (FOR, AGAINST) if len(self.topics) == 1 else self.names

    @cached_property
    def title(self) -> str:
        """The topics as a heading."""
        return " vs ".join(self.names)

    @cached_property
    def key(self) -> str:
        """The same for every spelling of the topics' printed names."""
        return " | ".join(map(normalized, self.names))

    @cached_property
    def mentions(self) -> Matcher:
        """Call it on plain text to get the places that may name a topic."""
        return Matcher(self.topics)

    @cached_property
    def _sides_by_name(self) -> dict[str, int]:
        named = [[side] for side in self.sides] if len(self.topics) == 1 else self.topics
        return {normalized(name): side for side, names in enumerate(named) for name in names}

    def topic_named(self, phrase: str) -> int | None:
        """The topic that a phrase names, unless it names several or none."""
        return _topic_named(self, phrase)

    def side_called(self, name: str) -> int | None:
        """The side that has exactly this name, as a label gives it."""
        return self._sides_by_name.get(normalized(name))

    def side_favoured(self, topic: int, is_praised: bool) -> int | None:
        """The side that praising or attacking a topic helps. Among more than two, an attack helps nobody."""
        if is_praised:
            return topic
        return next(side for side in (0, 1) if side != topic) if len(self.sides) == 2 else None


@lru_cache(maxsize=1 << 16)
def _topic_named(debate: Debate, phrase: str) -> int | None:
    topics = {mention.topic for mention in debate.mentions(plain(phrase))}
    return topics.pop() if len(topics) == 1 else None


@lru_cache(maxsize=1 << 10)
def _debate(given: tuple[tuple[str, ...], ...]) -> Debate:
    topics = sorted(
        (tuple(" ".join(name.split()) for name in topic if normalized(name)) for topic in given),
        key=lambda topic: [normalized(name) for name in topic],
    )
    if not topics[0]:
        raise RecordError("a topic has no name")
    uses = Counter(name for topic in topics for name in set(map(normalized, topic)))
    if shared := [name for name, count in uses.items() if count > 1]:
        raise RecordError(f'two topics are called "{min(shared)}"; the topics of a debate must differ')
    return Debate(tuple(topics))


def debate_between(topics: Any) -> Debate:
    """The debate that a record's `topics` describe. Raises RecordError when they describe none."""
    if not isinstance(topics, list | tuple):
        raise RecordError('"topics" must be a list, such as ["Firefox", "Opera"] or ["Zoos should be closed"]')
    if not 1 <= len(topics) <= MOST_TOPICS:
        raise RecordError(f"a debate needs from 1 to {MOST_TOPICS} topics, not {len(topics)}")
    named = [[topic] if isinstance(topic, str) else topic for topic in topics]
    if not all(isinstance(names, list | tuple) and all(isinstance(name, str) for name in names) for names in named):
        raise RecordError("a topic must be a name or a list of names")
    return _debate(tuple(map(tuple, named)))


def optional_debate(record: Mapping[str, Any], override: TopicNames | Debate | None = None) -> Debate | None:
    """The debate of `override`, or else the record's own, if there is one."""
    if isinstance(override, Debate):
        return override
    topics = override or record.get("topics")
    return debate_between(topics) if topics else None


def debate_of(record: Mapping[str, Any], override: TopicNames | Debate | None = None) -> Debate:
    """Like `optional_debate`, but a record with no topics raises RecordError."""
    if not (debate := optional_debate(record, override)):
        raise RecordError('no topics; give --topic or --claim, or a field such as "topics": ["Firefox", "Opera"]')
    return debate
