"""A stretch of a post as the tagger and the pointer read it: in tokens, whichever parser made its words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import compress

from opinionkit.neural.inputs import Window, word_windows
from opinionkit.neural.vocabulary import Vocabulary
from opinionkit.records.markup import PlainText, name_emoji
from opinionkit.records.model import Offsets, Regions
from opinionkit.syntax.tokens import tokens


class Passage:
    """The tokens between two offsets of a text: their `starts`, their `ends` and the encoder's `spellings`."""

    def __init__(self, text: str, start: int, end: int) -> None:
        shown = PlainText(text[start:end])
        found = tokens(shown.text, 0, len(shown.text))
        spans = [shown.original_span(token.start, token.end) for token in found]
        self.starts = [start + span[0] for span in spans]
        self.ends = [start + span[1] for span in spans]
        self.spellings = [
            name_emoji(shown.text[token.start]) if token.spelling == ":)" else token.spelling for token in found
        ]

    def drop(self, regions: Regions) -> None:
        """Leaves out the tokens that start in these regions."""
        kept = [not regions.hold(start) for start in self.starts]
        self.starts, self.ends = list(compress(self.starts, kept)), list(compress(self.ends, kept))
        self.spellings = list(compress(self.spellings, kept))

    def windows(self, vocabulary: Vocabulary) -> Iterable[tuple[int, Window]]:
        """The encoder's inputs for the passage, each with the index of its first token."""
        return word_windows(vocabulary, self.spellings)

    def covering(self, span: Offsets) -> range:
        """The tokens that overlap a span."""
        return range(bisect_right(self.ends, span["start"]), bisect_left(self.starts, span["end"]))
