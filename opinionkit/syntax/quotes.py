"""Finds the stretches of a text that stand between quotation marks."""

import re
from bisect import bisect_left
from typing import NamedTuple

from opinionkit.records.markup import PlainText
from opinionkit.records.model import Offsets

# PlainText has already made curly marks straight. An apostrophe inside a word or in "'90s" is no mark.
_MARK = re.compile(r"""``|''|["\u00ab\u00bb]|(?<!\w)['`](?!\d|(?:em|n|till?|cause|tis|s)\b)|'(?!\w)""")
_PARAGRAPH_END = re.compile(r"\n[ \t]*\n")
_BEFORE_OPENING = frozenset("([{:-\u2013\u2014/*_\"'")
_AFTER_CLOSING = frozenset(")]},;:!?-\u2013\u2014*_")
# A quotation that runs over paragraphs without opening each again is believed up to this many characters.
_LONGEST_UNBROKEN = 3000


class _Mark(NamedTuple):
    start: int
    end: int
    opens: bool | None
    """None when the characters around it do not say."""
    starts_line: bool
    is_doubtful: bool
    """It may be the mark of `17" wheels` or `the workers' pay`."""


def _read_mark(match: re.Match[str]) -> _Mark:
    text, (start, end) = match.string, match.span()
    before, after = text[start - 1 : start] or "\n", text[end : end + 1] or "\n"
    may_open = (before.isspace() or before in _BEFORE_OPENING) and not after.isspace() and after not in _AFTER_CLOSING
    may_close = not before.isspace() and not after.isalnum()
    starts_line = text[max(0, start - 8) : start].rstrip(" \t")[-1:] in ("", "\n") and after != "\n"
    opens = may_open if may_open != may_close else None
    if starts_line or match[0] in ("``", "`", "\u00ab", "\u00bb"):
        opens = match[0] != "\u00bb"
    return _Mark(start, end, opens, starts_line, before.isdigit() or (match[0] == "'" and before.isalpha()))


def _paired(text: str, marks: list[_Mark], must_close: bool) -> list[tuple[int, int]]:
    """The spans that marks of one kind enclose. Unless `must_close`, an open one ends with its paragraph."""
    breaks = [*(match.start() for match in _PARAGRAPH_END.finditer(text)), len(text)]
    spans: list[tuple[int, int]] = []
    opened: list[_Mark] = []
    paragraph_end = 0

    def abandon() -> None:
        if opened and not must_close and (opened[0].starts_line or text[opened[0].end : opened[0].end + 1].isupper()):
            spans.append((opened[0].start, paragraph_end))
        opened.clear()

    for i, mark in enumerate(marks):
        if opened and mark.start > paragraph_end:
            opens_again = mark.starts_line and not text[paragraph_end : mark.start].strip()
            closes = mark.opens is False and not mark.is_doubtful and mark.start - paragraph_end < _LONGEST_UNBROKEN
            if not (opens_again or closes):
                abandon()
        paragraph_end = breaks[bisect_left(breaks, mark.start)]
        if mark.opens or (mark.opens is None and not opened and not mark.is_doubtful):
            # Each paragraph of a long quotation opens again, and only the last one closes.
            if not (opened and mark.starts_line):
                opened.append(mark)
        elif opened:
            later = marks[i + 1] if i + 1 < len(marks) else mark
            closes_later = later.start < paragraph_end and later.opens is False and not later.is_doubtful
            if not (mark.is_doubtful and len(opened) == 1 and closes_later):
                spans.append((opened.pop().start, mark.end))
    abandon()
    return spans


def direct_quotations(text: str) -> list[Offsets]:
    """The outermost quotations of a text with their marks, in order. One of several paragraphs is one span.

    Titles and scare quotes are among them. Marks around the whole text, as a spreadsheet leaves them, quote nobody.
    """
    shown = PlainText(text)
    matches = list(_MARK.finditer(shown.text))
    double, single = (
        [_read_mark(match) for match in matches if (match[0] in ("'", "`")) == is_single] for is_single in (False, True)
    )
    found: list[Offsets] = []
    spans = _paired(shown.text, double, must_close=False) + _paired(shown.text, single, must_close=True)
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        is_everything = end - start >= len(shown.text.strip()) if not found and start < 8 else False
        start, end = shown.original_span(start, end)
        if not is_everything and (not found or start >= found[-1]["end"]):
            found.append({"start": start, "end": end})
    return found
