"""The two topics of a debate, and finding them in text."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from opinionkit.errors import RecordError
from opinionkit.records.markup import plain

TopicNames = Sequence[str | Sequence[str]]
# Initials that spell one of these are not taken to name a topic.
_COMMON_WORDS = frozenset(
    "am an as at be by do go he hi if in is it me my no of oh ok on or so to up us we all and are but can for had has "
    "her him his how its not now one our out she the too was who why you".split()
)
_VERSION = r"(?:[ -]?v?\d{1,4}(?:\.\d{1,3}){0,3}[a-z]{0,2})?"


@lru_cache(maxsize=1 << 16)
def normalized(name: str) -> str:
    """A name without its differences of case, spacing and encoding."""
    return " ".join(unicodedata.normalize("NFKC", plain(name)).casefold().split())


def _inflections(word: str) -> list[str]:
    forms = [word, f"{word}s"]
    if word.endswith(("s", "x", "z", "ch", "sh", "o")):
        forms.append(f"{word}es")
    if word.endswith("y"):
        forms.append(f"{word[:-1]}ies")
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        forms += [word[:-1], word[:-3] + "y"] if word.endswith("ies") else [word[:-1]]
    return forms


def _name_pattern(name: str) -> str:
    *first, last = re.findall(r"\d+|[^\s\d-]+", name) or [name]
    endings = "|".join(map(re.escape, sorted(_inflections(last.lower()), key=len, reverse=True)))
    return r"[\s-]?".join([*map(re.escape, first), f"(?:{endings})"])


def _initials(name: str) -> str | None:
    words = name.split()
    initials = "".join(word if word.isdigit() else word[0] for word in words)
    is_usable = len(words) > 1 and initials.isalnum() and initials[0].isalpha()
    return initials.upper() if is_usable and initials.lower() not in _COMMON_WORDS else None


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    side: int


@dataclass(frozen=True)
class Debate:
    """Two topics, each with its printed name first. They are sorted, so the order they came in can change nothing."""

    topics: tuple[tuple[str, ...], tuple[str, ...]]

    @cached_property
    def names(self) -> tuple[str, str]:
        return self.topics[0][0], self.topics[1][0]

    @cached_property
    def _matcher(self) -> tuple[re.Pattern[str], list[int]]:
        given = [(plain(name), side) for side, topic in enumerate(self.topics) for name in topic]
        # Longest first, so that "Windows Phone" is not read as "Windows", nor "Windows 8" as a version of it.
        given.sort(key=lambda entry: -len(entry[0]))
        forms = [(_name_pattern(name), side) for name, side in given]
        initials = [{_initials(name) for name, owner in given if owner == side} for side in (0, 1)]
        for side in (0, 1):
            unshared = sorted(filter(None, initials[side] - initials[1 - side]))
            # With full stops they must be capitals, or "i.e." would name Internet Explorer.
            forms += [(f"{letters}s?|(?-i:{'[.]'.join(letters)})", side) for letters in unshared]
        choices = "|".join(f"({pattern})" for pattern, _ in forms)
        matcher = re.compile(rf"(?<![^\W_])(?:{choices})(?:(?<!\d){_VERSION})?(?![^\W_]|[+#])", re.IGNORECASE)
        return matcher, [side for _, side in forms]

    def mentions(self, shown: str) -> Iterator[Mention]:
        """Where plain text names a topic."""
        matcher, sides = self._matcher
        for match in matcher.finditer(shown):
            group = match.lastindex or 1
            yield Mention(match.start(), match.end(group), sides[group - 1])

    def side_named(self, phrase: str) -> int | None:
        """The side whose topic a phrase names, unless it names both or neither."""
        return _side_named(self, phrase)

    def side_called(self, name: str) -> int | None:
        """The side that has exactly this name, as a label gives it."""
        return next((side for side in (0, 1) if normalized(name) in map(normalized, self.topics[side])), None)


@lru_cache(maxsize=1 << 16)
def _side_named(debate: Debate, phrase: str) -> int | None:
    sides = {mention.side for mention in debate.mentions(plain(phrase))}
    return sides.pop() if len(sides) == 1 else None


@lru_cache(maxsize=1 << 10)
def _debate(topics: tuple[tuple[str, ...], ...]) -> Debate:
    first, second = sorted(
        (tuple(" ".join(name.split()) for name in topic if normalized(name)) for topic in topics),
        key=lambda topic: [normalized(name) for name in topic],
    )
    if not first:
        raise RecordError("a topic has no name")
    if shared := set(map(normalized, first)) & set(map(normalized, second)):
        raise RecordError(f'both topics are called "{min(shared)}"; a debate needs two different topics')
    return Debate((first, second))


def debate_between(topics: Any) -> Debate:
    if not isinstance(topics, list | tuple):
        raise RecordError('"topics" must be a list of two topics')
    if len(topics) != 2:
        raise RecordError(f"a debate needs exactly two topics, not {len(topics)}")
    named = [[topic] if isinstance(topic, str) else topic for topic in topics]
    if not all(isinstance(names, list | tuple) and all(isinstance(name, str) for name in names) for names in named):
        raise RecordError("a topic must be a name or a list of names")
    return _debate(tuple(map(tuple, named)))


def optional_debate(record: Mapping[str, Any], default: TopicNames | None) -> Debate | None:
    topics = record.get("topics") or default
    return debate_between(topics) if topics else None


def debate_of(record: Mapping[str, Any], default: TopicNames | None = None) -> Debate:
    if not (debate := optional_debate(record, default)):
        raise RecordError('no topics; give --topic twice, or a field such as "topics": ["Firefox", "Opera"]')
    return debate
