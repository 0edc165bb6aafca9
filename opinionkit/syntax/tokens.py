"""Cut text wherever a word might end. The parser then decides which of these tokens belong together."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from opinionkit.records.markup import EMOJI, QUOTED_LINE

_TOKEN = re.compile(
    r"(?P<link>(?:https?://|www\.)[^\s<>\"]*[\w/]|\w[\w.+-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5})"
    rf"|(?P<emoji>[\U0001f1e6-\U0001f1ff]{{2}}|[{EMOJI}](?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d[{EMOJI}])*)"
    r"|n't\b|'(?:s|m|d|re|ve|ll)\b(?!')"
    r"|(?:do|does|did|ca|wo|is|was|were|are|ai|has|have|had|would|could|should)(?=nt\b)|[^\W\d_]{2,6}(?=n't\b)"
    r"|can(?=not\b)|(?:gon|wan)(?=na\b)|got(?=ta\b)|i(?=(?:m|ve)\b)|(?:it|that|there|what|he|she|let)(?=s\b)"
    r"|(?:you|they)(?=(?:re|ve|ll)\b)|a(?=lot\b)"
    r"|\d+|[^\W\d_][^\W_]*|(?P<mark>\S)(?P=mark)*",
    re.IGNORECASE,
)
_LINE = re.compile(r"[^\n]*\n?")
_UNFINISHED = re.compile(r"(?:,|\b(?:the|a|an|of|and|or|to|in|for|with|by|that|is|was))$")
# Mail and Usenet wrap lines at 60 to 80 columns.
_WRAPPED_LINE_LENGTH = 55
SHAPES = 9


class Token(NamedTuple):
    """The least piece of text that can be a word. It is `attached` when no space comes before it."""

    start: int
    end: int
    spelling: str
    """What the encoder reads."""
    shape: int
    """Letter case and spacing, which the uncased encoder would lose. Shape 0 is for the rest of a word's pieces."""
    attached: bool


def _is_wrapped(line: re.Match[str], has_capitals: bool) -> bool:
    """Whether a sentence may run on over the end of a line."""
    content, following = line[0].strip(), line.string[line.end() : line.end() + 8].lstrip(" \t")[:1]
    if not content:
        return False
    opens_in_lower_case = following.islower() and has_capitals
    return len(content) >= _WRAPPED_LINE_LENGTH or opens_in_lower_case or bool(_UNFINISHED.search(content))


def paragraphs(text: str) -> Iterator[tuple[int, int]]:
    """Spans of plain text that no sentence crosses. The `>` that marks a quoted line is left out."""
    start, has_capitals = 0, not text.islower()
    for line in _LINE.finditer(text):
        if quoted := QUOTED_LINE.match(text, line.start(), line.end()):
            yield start, line.start()
            yield quoted.end(1), line.end()
            start = line.end()
        elif not _is_wrapped(line, has_capitals):
            yield start, line.end()
            start = line.end()


@lru_cache(maxsize=1 << 16)
def case_shape(word: str) -> int:
    """1 for lower case, 3 for all capitals, 4 for a first capital, and 2 for anything else."""
    if not word[:1].isupper():
        return 1 if word.islower() else 2
    return 3 if len(word) > 1 and word.isupper() else 4


def tokens(text: str, start: int, end: int) -> list[Token]:
    """The tokens of plain text between two offsets."""
    found = []
    previous_end = -1
    for match in _TOKEN.finditer(text, start, end):
        kind = match.lastgroup
        spelling = match[0][:40] if kind is None else {"link": "url", "emoji": ":)", "mark": match[0][:3]}[kind]
        attached = match.start() == previous_end
        previous_end = match.end()
        found.append(Token(match.start(), previous_end, spelling, case_shape(spelling) + 4 * attached, attached))
    return found
