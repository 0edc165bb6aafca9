"""A post and its two topics as the reader sees them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from opinionkit.neural.inputs import Window
from opinionkit.neural.vocabulary import MAX_PIECES, Vocabulary
from opinionkit.opinions.lexicon import default_lexicon
from opinionkit.records.markup import EMOJI_RUN, PlainText, name_emoji, plain, quotations
from opinionkit.stance.topics import Debate, normalized
from opinionkit.syntax.tokens import paragraphs

_SENTENCE = re.compile(r"\S.*?(?:[.!?][\"')]?(?=\s)|\S(?=\s*+\Z))|\S", re.DOTALL)
_CHUNK = re.compile(r"\S{1,100}")
_LINK = re.compile(r"(?:https?://|www\.)\S+")
_STEM = re.compile(r"\b[^\W\d_]{5}")
_INEQUALITIES = {">": " is better than ", "<": " is worse than "}
_EMOJI_VERDICTS = {1: " is wonderful. ", -1: " is awful. "}
MARKS = 3
_NAME_PIECES = 16
POST_PIECES = MAX_PIECES - 2 * _NAME_PIECES - 8


@dataclass
class Statement:
    """A sentence, or as much of one as fits in a window."""

    start: int
    end: int
    pieces: list[int]
    sides: list[int | None]
    """For each piece, the side whose topic its word names or resembles."""
    is_quoted: bool


def _pieces(vocabulary: Vocabulary, text: str) -> list[int]:
    return [piece for word in name_emoji(text).split() for piece in vocabulary.pieces(word)]


@lru_cache(maxsize=1 << 10)
def _stems(debate: Debate) -> dict[str, int]:
    """The starts of words that only one topic's name has: "socia" ties "socialists" to socialism."""
    first, second = ({stem for name in topic for stem in _STEM.findall(normalized(name))} for topic in debate.topics)
    return dict.fromkeys(first - second, 0) | dict.fromkeys(second - first, 1)


def _pieces_with_sides(vocabulary: Vocabulary, text: str, debate: Debate) -> tuple[list[int], list[int | None]]:
    text = name_emoji(text)
    named = {at: mention.side for mention in debate.mentions(text) for at in range(mention.start, mention.end)}
    pieces: list[int] = []
    sides: list[int | None] = []
    for word in re.finditer(r"\S+", text):
        stem = _STEM.search(word[0].lower())
        side = next(
            (named[at] for at in range(*word.span()) if at in named), _stems(debate).get(stem[0]) if stem else None
        )
        pieces += vocabulary.pieces(word[0])
        sides += [side] * (len(pieces) - len(sides))
    return pieces, sides


def names_as_written(text: str, debate: Debate) -> list[str]:
    """The topics' names in the post's own letter case, so that the case they were given in changes nothing."""
    shown = plain(text)
    written = (re.search(re.escape(normalized(name)), shown, re.IGNORECASE) for name in debate.names)
    return [match[0] if match else normalized(name) for match, name in zip(written, debate.names, strict=True)]


def _emoji_verdict(emoji: re.Match[str]) -> str:
    return _EMOJI_VERDICTS.get(default_lexicon().symbol_sign(emoji[1]), emoji[0])


def _spelt_out(text: str, debate: Debate, names: Sequence[str]) -> str:
    """The text with one spelling for each topic, and with words for the symbols that judge them."""
    parts, copied = [], 0
    for mention in debate.mentions(text):
        gap, written, name = text[copied : mention.start], text[mention.start : mention.end], names[mention.side]
        parts.append(_INEQUALITIES.get("".join(set(gap.strip())), gap) if copied else gap)
        is_same = written.startswith(name) or name.startswith(written)
        parts.append(written if is_same else name + " " * text[mention.end : mention.end + 1].isalnum())
        copied = mention.end
    return EMOJI_RUN.sub(_emoji_verdict, "".join(parts) + text[copied:])


def _fitting(vocabulary: Vocabulary, text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A sentence's span, cut between words where it would fill more than half a window."""
    used, last_end = 0, start
    for chunk in _CHUNK.finditer(text, start, end):
        size = len(_pieces(vocabulary, chunk[0]))
        if used and used + size > POST_PIECES // 2:
            yield start, last_end
            start, used = chunk.start(), 0
        used, last_end = used + size, chunk.end()
    yield start, end


def statements(vocabulary: Vocabulary, text: str, debate: Debate, names: Sequence[str]) -> list[Statement]:
    shown = PlainText(text)
    quoted = quotations(text)[::-1]
    found = []
    for paragraph in paragraphs(shown.text):
        for sentence in _SENTENCE.finditer(shown.text, *paragraph):
            for first, last in _fitting(vocabulary, shown.text, *sentence.span()):
                start, end = shown.original_span(first, last)
                while quoted and quoted[-1].end <= start:
                    quoted.pop()
                is_quoted = bool(quoted) and quoted[-1].start <= start
                words = _spelt_out(_LINK.sub("(link)", shown.text[first:last]), debate, names)
                # The encoder sees no line breaks, so a full stop stands for one.
                words += "." if last == sentence.end() and words[-1].isalnum() else ""
                pieces, sides = _pieces_with_sides(vocabulary, f'You said: "{words}"' if is_quoted else words, debate)
                found += [
                    Statement(start, end, pieces[i : i + POST_PIECES], sides[i : i + POST_PIECES], is_quoted)
                    for i in range(0, len(pieces), POST_PIECES)
                ]
    return found


def pages(found: Sequence[Statement]) -> Iterator[list[Statement]]:
    """Runs of statements that each fit in one window."""
    page: list[Statement] = []
    used = 0
    for statement in found:
        if used + len(statement.pieces) > POST_PIECES:
            yield page
            page, used = [], 0
        page.append(statement)
        used += len(statement.pieces)
    if page:
        yield page


def question(vocabulary: Vocabulary, page: Sequence[Statement], names: Sequence[str], first: int) -> Window:
    """The page beside the claim that side `first` is better. Outputs are at `[CLS]` and the page's pieces.

    That side's topic has mark 1 wherever it stands and the other mark 2, so the encoder need not match up names.
    """
    post = [piece for statement in page for piece in statement.pieces]
    marks = [0 if side is None else 1 + (side != first) for statement in page for side in statement.sides]
    better, worse = (_pieces(vocabulary, plain(name))[:_NAME_PIECES] for name in (names[first], f"{names[1 - first]}."))
    link = _pieces(vocabulary, "is better than")
    ids = [vocabulary.first, *post, vocabulary.separator, *better, *link, *worse, vocabulary.separator]
    marks = [0, *marks, 0, *[1] * len(better), *[0] * len(link), *[2] * len(worse), 0]
    return Window(ids, marks, list(range(len(post) + 1)))
