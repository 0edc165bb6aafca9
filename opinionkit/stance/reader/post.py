"""A post as the reader sees it: its sentences, quotations and possible mentions, found once."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import lru_cache

from opinionkit.neural.vocabulary import MAX_PIECES, Vocabulary
from opinionkit.records.markup import PlainText, name_emoji, quotations
from opinionkit.stance.topics import Debate, normalized
from opinionkit.syntax.tokens import paragraphs

QUESTION_PIECES = 56
PAGE_PIECES = MAX_PIECES - QUESTION_PIECES - 3

_SENTENCE = re.compile(
    r"\S.*?(?:(?<!\b[A-Z])(?<!\b[DM]r)(?<!\bMrs)(?<!\b[vM]s)(?<!\.[a-z])[.!?][\"')]?(?=\s)|\S(?=\s*+\Z))|\S", re.DOTALL
)
_WORD = re.compile(r"(?P<link>(?:https?://|www\.)\S+)|\S{1,100}")
_LETTERS = re.compile(r"[^\W\d_]+")
_STEM = re.compile(r"\b(?!shoul|would|could|about|their|there|these|those|which)[^\W\d_]{5}")


@dataclass(slots=True)
class Statement:
    """A sentence, or as much of one as fills half a page."""

    start: int
    end: int
    pieces: list[int]
    topics: list[int | None]
    """For each piece, the topic that its word may name."""
    is_quoted: bool

    def marked(self) -> set[int]:
        """The topics that it may name."""
        return {topic for topic in self.topics if topic is not None}


@lru_cache(maxsize=1 << 10)
def _stems(debate: Debate) -> dict[str, int | None]:
    """The starts of words that only one topic's names have: "socia" ties "socialists" to socialism."""
    stems: dict[str, int | None] = {}
    for topic, names in enumerate(debate.topics):
        for stem in {stem for name in names for stem in _STEM.findall(normalized(name))}:
            stems[stem] = None if stem in stems else topic
    return stems


def sentences(text: str) -> Iterator[re.Match[str]]:
    """The sentences of plain text, by its punctuation and line breaks alone."""
    return (sentence for paragraph in paragraphs(text) for sentence in _SENTENCE.finditer(text, *paragraph))


def text_pieces(vocabulary: Vocabulary, text: str) -> list[int]:
    """The pieces of plain text. An emoji is given by its name, since the vocabulary has none."""
    return vocabulary.encode(name_emoji(text))


class Reading:
    """A text cut into statements for one debate. `repeated` are spans that it copies from other posts."""

    def __init__(
        self, vocabulary: Vocabulary, text: str, debate: Debate, repeated: Sequence[tuple[int, int]] = ()
    ) -> None:
        self.vocabulary, self.text, self.debate, self._shown = vocabulary, text, debate, PlainText(text)
        self._mentions = list(debate.mentions(self._shown.text))
        self.quoted = sorted([*((each.start, each.end) for each in quotations(text)), *repeated])
        self.statements = list(self._statements())

    def _statements(self) -> Iterator[Statement]:
        text, stems = self._shown.text, _stems(self.debate)
        mentions, quoted = self._mentions[::-1], self.quoted[::-1]
        for sentence in sentences(text):
            pieces: list[int] = []
            topics: list[int | None] = []
            first = sentence.start()
            for word in _WORD.finditer(text, *sentence.span()):
                first = first if pieces else word.start()
                while mentions and mentions[-1].end <= word.start():
                    mentions.pop()
                if mentions and mentions[-1].start < word.end() and not word["link"]:
                    topic: int | None = mentions[-1].topic
                else:
                    topic = stems.get(stem[0]) if stems and (stem := _STEM.search(word[0].lower())) else None
                pieces += text_pieces(self.vocabulary, "(link)" if word["link"] else word[0])[: PAGE_PIECES // 3]
                topics += [topic] * (len(pieces) - len(topics))
                if word.end() == sentence.end() or len(pieces) > PAGE_PIECES // 2:
                    start, end = self._shown.original_span(first, word.end())
                    while quoted and quoted[-1][1] <= start:
                        quoted.pop()
                    is_quoted = bool(quoted) and quoted[-1][0] <= start
                    yield self._statement(start, end, pieces, topics, is_quoted, word[0][-1].isalnum())
                    pieces, topics = [], []

    def _statement(
        self, start: int, end: int, pieces: list[int], topics: list[int | None], is_quoted: bool, is_open: bool
    ) -> Statement:
        # The encoder sees neither line breaks nor markup, so punctuation stands for them.
        before = self.vocabulary.encode('You said: "') if is_quoted else []
        after = [*self.vocabulary.pieces("a.")[1:] * is_open, *self.vocabulary.pieces('a"')[1:] * is_quoted]
        marked = [*[None] * len(before), *topics, *[None] * len(after)]
        return Statement(start, end, [*before, *pieces, *after], marked, is_quoted)

    def pages(self) -> list[list[Statement]]:
        """Runs of statements that each fit in one window."""
        pages: list[list[Statement]] = []
        used = PAGE_PIECES + 1
        for statement in self.statements:
            used += len(statement.pieces)
            if used > PAGE_PIECES:
                pages.append([])
                used = len(statement.pieces)
            pages[-1].append(statement)
        return pages

    def about(self, topics: Sequence[int]) -> Reading:
        """The post less what is about other topics. A statement that names none continues the last that did."""
        marked = [each.marked() for each in self.statements]
        if all(each.isdisjoint(topics) for each in marked):
            return self
        part, current = copy(self), next(filter(None, marked))
        part.statements = []
        for statement, own in zip(self.statements, marked, strict=True):
            current = own or current
            if not current.isdisjoint(topics):
                part.statements.append(statement)
        return part

    def without_names(self) -> str:
        """The plain text less its mentions, which say nothing of its language."""
        edges = [0, *(edge for each in self._mentions for edge in each[:2]), len(self._shown.text)]
        return " ".join(self._shown.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))

    def name_used(self, topic: int) -> str:
        """The first of a topic's names that the text mentions, or else its printed name."""
        return next((each.name for each in self._mentions if each.topic == topic), self.debate.names[topic])

    def name_as_written(self, topic: int) -> str:
        """That name in the text's own letter case, so that the case it was given in changes nothing."""
        name = normalized(self.name_used(topic))
        for mention in self._mentions:
            if (written := self._shown.text[mention.start : mention.end]).lower() == name:
                return written
        return _LETTERS.sub(lambda word: self._usual_case(word[0]), name)

    def _usual_case(self, word: str) -> str:
        # The vocabulary has a word whole in the case that it is usually written in.
        return min(word, word.title(), word.upper(), key=lambda spelling: len(self.vocabulary.pieces(spelling)))
