"""Finding where a text may name a topic. The time grows with the text, and not with the number of names."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opinionkit.records.markup import plain

_PART = re.compile(r"\d+|[^\W\d_]+|[^\s-]")
_ENDING = re.compile(r"(?:(?<!\d)[ -]?v?\d{1,4}(?:\.\d{1,3}){0,3}[a-z]{0,2})?(?![^\W_]|[+#])", re.IGNORECASE)
# Initials that spell one of these name a topic only in capitals.
_COMMON_WORDS = frozenset(
    "am an as at be by do go ha he hi if in is it me my no of oh ok on or so to up us we all and are but can for had "
    "has her him his how its not now one our out she the too was who why you".split()
)
_MOST_INITIALS = 4


class Mention(NamedTuple):
    """A span that may name a topic, and the name of that topic which it resembles."""

    start: int
    end: int
    topic: int
    name: str


def _inflections(word: str) -> list[str]:
    forms = [f"{word}s"]
    if word.endswith(("s", "x", "z", "ch", "sh", "o")):
        forms.append(f"{word}es")
    if word.endswith("y"):
        forms.append(f"{word[:-1]}ies")
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        forms += [word[:-1], word[:-3] + "y"] if word.endswith("ies") else [word[:-1]]
    return forms


def _initials(name: str) -> str | None:
    words = name.split()
    initials = "".join(word if word.isdigit() else word[0] for word in words)
    return (
        initials.upper() if 1 < len(words) <= _MOST_INITIALS and initials.isalnum() and initials[0].isalpha() else None
    )


class Matcher:
    """Matches names whatever their case, spaces and hyphens, with their plurals, version numbers and initials."""

    def __init__(self, topics: Sequence[Sequence[str]]) -> None:
        named = [(topic, name) for topic, names in enumerate(topics) for name in names]
        keys = ["".join(_PART.findall(plain(name))).casefold() for _, name in named]
        # Later entries win: a name itself over another's plural, and either over initials.
        self._any_case: dict[str, tuple[int, str]] = {}
        self._capitals: dict[str, tuple[int, str]] = {}
        by_initials: dict[str, list[tuple[int, str]]] = {}
        for entry in named:
            if initials := _initials(entry[1]):
                by_initials.setdefault(initials, []).append(entry)
        for initials, entries in by_initials.items():
            if len({topic for topic, _ in entries}) == 1:
                self._capitals |= dict.fromkeys([initials, f"{initials}s", ".".join(initials)], entries[0])
                if initials.lower() not in _COMMON_WORDS:
                    self._any_case[initials.lower()] = entries[0]
        self._any_case |= {form: entry for key, entry in zip(keys, named, strict=True) for form in _inflections(key)}
        self._any_case |= dict(zip(keys, named, strict=True))
        self._starts = {
            key.casefold()[:end] for key in [*self._any_case, *self._capitals] for end in range(1, len(key) + 1)
        }

    def __call__(self, text: str) -> Iterator[Mention]:
        """The mentions in plain text. The longest wins, so "Windows Phone" is not read as "Windows"."""
        covered = 0
        for part in _PART.finditer(text):
            start = part.start()
            may_start = start >= covered and part[0].casefold() in self._starts
            if may_start and not text[start - 1 : start].isalnum() and (mention := self._longest(text, part)):
                covered = mention.end
                yield mention

    def _longest(self, text: str, first: re.Match[str]) -> Mention | None:
        longest, key = None, ""
        part: re.Match[str] | None = first
        while part and (key := key + part[0]).casefold() in self._starts:
            entry = self._any_case.get(key.casefold()) or self._capitals.get(key)
            if entry and _ENDING.match(text, part.end()):
                longest = Mention(first.start(), part.end(), *entry)
            part = _PART.match(text, part.end()) or _PART.match(text, part.end() + 1)
        return longest
