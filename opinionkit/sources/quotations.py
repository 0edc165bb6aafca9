"""The form of a direct quotation, which tells someone's speech from a title or scare quotes."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from opinionkit.records.markup import plain
from opinionkit.records.model import Offsets, Regions
from opinionkit.syntax.quotes import direct_quotations

_LEAST_WORDS_OF_SPEECH = 7
_MARKS = "\"'`\u00ab\u00bb \t"
SPEAKER_LABEL = re.compile(r"^[\"\u201c]?([A-Z][A-Z.'\u2019 -]{1,30}[A-Z]):\s", re.MULTILINE)


def turns(text: str, quotation: Offsets) -> Iterator[Offsets]:
    """A quotation, cut wherever a line of it opens with the name of another speaker in capitals."""
    labels = (label.start() for label in SPEAKER_LABEL.finditer(text, quotation["start"] + 1, quotation["end"]))
    for start, end in pairwise([quotation["start"], *labels, quotation["end"]]):
        yield {"start": start, "end": end}


class QuotationForm(NamedTuple):
    """What a quotation looks like, apart from who stands near it."""

    is_speech: bool
    """False for a few words within the writer's own sentence, which may be a title or scare quotes."""
    opening: str
    """What comes before the first mark: a line break, a punctuation mark or "word"."""
    ending: str
    """The punctuation at the last mark, or "word"."""
    words: list[str]


def quotation_form(text: str, quotation: Offsets) -> QuotationForm:
    """Describes a quotation by its own words and the characters beside it."""
    start, end = quotation["start"], quotation["end"]
    inside = plain(text[start:end]).strip(_MARKS)
    before = plain(text[max(0, start - 12) : start]).rstrip(" \t")[-1:] or "\n"
    opening = before if before in "\n:," else "." if before in '.!?"' else "word"
    last = inside[-1:] if inside[-1:] and inside[-1] in ",.!?" else text[end : end + 1]
    ending = {",": ",", ".": ".", "!": "?", "?": "?"}.get(last, "word")
    words = inside.split()
    is_apart = opening != "word" and (inside[-1:] in (",", ".", "!", "?") or opening == ":")
    return QuotationForm(is_apart or len(words) >= _LEAST_WORDS_OF_SPEECH, opening, ending, words)


def speech_regions(text: str) -> Regions:
    """The quotations of a text that are someone's speech."""
    return Regions(
        (each["start"], each["end"]) for each in direct_quotations(text) if quotation_form(text, each).is_speech
    )
