"""The questions that the reader is asked about a page. Training and inference both build them here.

Every answer has three classes: yes, the opposite, and neither. A word that may name the first topic of the question
has mark 1 and one that may name the second has mark 2, so the encoder need not match up aliases.
"""

from collections.abc import Mapping, Sequence

from opinionkit.neural.inputs import Window
from opinionkit.neural.vocabulary import Vocabulary
from opinionkit.stance.reader.post import QUESTION_PIECES, Reading, Statement, text_pieces

YES, OPPOSITE, NEITHER = range(3)
MARKS = 3
_NAME_PIECES = (QUESTION_PIECES - 4) // 2
_REPLY_PIECES = 48

type Page = Sequence[Statement]


def _window(vocabulary: Vocabulary, page: Page, marks: Mapping[int, int], *parts: tuple[Sequence[int], int]) -> Window:
    """The page and then the question, whose parts each have a mark. Outputs are at `[CLS]` and the page's pieces."""
    post = [piece for statement in page for piece in statement.pieces]
    post_marks = [0 if topic is None else marks.get(topic, 0) for statement in page for topic in statement.topics]
    asked = [piece for pieces, _ in parts for piece in pieces][:QUESTION_PIECES]
    asked_marks = [mark for pieces, mark in parts for _ in pieces][:QUESTION_PIECES]
    ids = [vocabulary.first, *post, vocabulary.separator, *asked, vocabulary.separator]
    return Window(ids, [0, *post_marks, 0, *asked_marks, 0], list(range(len(post) + 1)))


def support_question(reading: Reading, page: Page, topics: Sequence[int]) -> Window:
    """Is the writer for a topic or against it? Given several, is the writer for or against any of them?"""
    vocabulary = reading.vocabulary
    asked = text_pieces(vocabulary, " or ".join(reading.name_as_written(each).rstrip(".?!") for each in topics) + ".")
    return _window(vocabulary, page, dict.fromkeys(topics, 1), (vocabulary.encode("I support:"), 0), (asked, 1))


def comparison_question(reading: Reading, page: Page, first: int, second: int) -> Window:
    """Does the writer favour the first topic or the second?"""
    vocabulary = reading.vocabulary
    better, worse = (
        text_pieces(vocabulary, reading.name_as_written(topic).rstrip(".?!") + ending)[:_NAME_PIECES]
        for topic, ending in ((first, ""), (second, "."))
    )
    link = vocabulary.encode("is better than")
    return _window(vocabulary, page, {first: 1, second: 2}, (better, 1), (link, 0), (worse, 2))


def agreement_question(reply: Reading, parent: Reading) -> Window:
    """Does a reply agree with its parent or disagree? Their opening words usually tell."""
    vocabulary = reply.vocabulary
    own, answered = (
        [piece for statement in each.statements[:12] if not statement.is_quoted for piece in statement.pieces]
        for each in (reply, parent)
    )
    opening = Statement(0, 0, own[:_REPLY_PIECES], [None] * len(own[:_REPLY_PIECES]), False)
    return _window(vocabulary, [opening], {}, (vocabulary.encode("You are right that"), 0), (answered[:32], 0))
