"""The neural pointer, which reads a sentence once and scores each word, and the writer, as each opinion's holder."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from opinionkit.files import FilePath
from opinionkit.neural.inputs import Window, distances_from
from opinionkit.neural.network import Floats, network
from opinionkit.probability import softmax
from opinionkit.records.model import Opinion
from opinionkit.records.tree import Forest, Node
from opinionkit.sources.candidates import Probabilities, is_place_or_time, target_heads
from opinionkit.sources.names.proper import name_head
from opinionkit.sources.pruning import needless_words
from opinionkit.sources.quick import quick_guesses, shipped_ranker
from opinionkit.syntax.passage import Passage

_LEAST_PROBABILITY = 0.01


def with_writer(window: Window) -> Window:
    """The window with a first output, at `[CLS]`, that stands for the writer."""
    return Window(window.ids, window.marks, [0, *window.positions])


def holder_buckets(expression: range, count: int) -> NDArray[np.int64]:
    """The distance bucket of the writer, and then of each of `count` tokens, from an expression."""
    return np.concatenate([[0], distances_from(expression, count)])


@dataclass
class Pointing:
    """The pointer's answer for one opinion."""

    vector: Floats | None
    """The encoder's vector for the expression in its context. None when the quick pointer answered."""
    holders: Probabilities
    """The probability of each likely head, None being the writer."""


def _extent(text: str, forest: Forest, index: int) -> tuple[int, int]:
    """A sentence, with any neighbour that carries it on, as in `"Shame!" he cried.`"""

    def carries_on(later: int) -> bool:
        if not 0 < later < len(forest.sentences):
            return False
        end, start = forest.sentences[later - 1]["end"], forest.sentences[later]["start"]
        return (
            "\n\n" not in text[end:start]
            and "<" not in text[end:start]
            and (text[end - 1] in ",;:" or (text[end - 1] in "\"\u201d'" and text[start].islower()))
        )

    return forest.sentences[index - carries_on(index)]["start"], forest.sentences[index + carries_on(index + 1)]["end"]


class Pointer:
    """The shipped pointer or a user's. With `quick`, the encoder reads only where the quick pointer is unsure."""

    def __init__(self, model: FilePath | None = None, *, quick: bool = False) -> None:
        self.network = network("pointer", model)
        self._quick = shipped_ranker() if quick else None

    def __call__(self, text: str, forest: Forest, opinions: Sequence[Opinion]) -> list[Pointing]:
        """An answer for each opinion."""
        # A span that covers no word keeps this answer.
        pointings = [Pointing(np.zeros(self.network.details["outputs"]["expression"], np.float32), {None: 1})] * len(
            opinions
        )
        guesses = quick_guesses(self._quick, text, forest, opinions) if self._quick else {}
        by_passage: dict[tuple[int, int], list[int]] = defaultdict(list)
        for i, opinion in enumerate(opinions):
            if i in guesses and guesses[i].is_sure:
                pointings[i] = Pointing(None, guesses[i].holders)
            elif (index := forest.sentence_at(opinion["start"])) < len(forest.sentences):
                by_passage[_extent(text, forest, index)].append(i)
        for extent, members in by_passage.items():
            passage = Passage(text, *extent)
            if all(i in guesses for i in members):
                needed = [node for i in members for node in (*forest.nodes(opinions[i]), *guesses[i].holders) if node]
                passage.drop(needless_words([guesses[i].head for i in members], needed))
            for i, pointing in self._read(passage, forest, {i: opinions[i] for i in members}):
                if i in guesses:
                    pointing.holders = _plausible(
                        pointing.holders, target_heads(opinions[i], forest), guesses[i].holders
                    )
                pointings[i] = pointing
        return pointings

    def _read(self, passage: Passage, forest: Forest, opinions: dict[int, Opinion]) -> Iterator[tuple[int, Pointing]]:
        for first, window in passage.windows(self.network.vocabulary):
            count, outputs = len(window.positions), None
            for i, opinion in opinions.items():
                tokens = passage.covering(opinion)
                if tokens and first <= tokens.start < first + count:
                    outputs = outputs or self.network(with_writer(window))
                    inside = range(tokens.start - first, min(tokens.stop - first, count))
                    vector, probabilities = self._point(outputs, inside)
                    yield i, Pointing(vector, _by_head(probabilities, forest, passage, first))

    def _point(self, outputs: dict[str, Floats], tokens: range) -> tuple[Floats, Floats]:
        vector = outputs["expression"][tokens.start + 1 : tokens.stop + 1].mean(0)
        buckets = holder_buckets(tokens, len(outputs["holder"]) - 1)
        return vector, softmax(self.network.pair_scores("pair", vector, outputs["holder"], buckets)[:, 0])


def _plausible(holders: Probabilities, targets: set[Node], fallback: Probabilities) -> Probabilities:
    """The probabilities, with those of targets, places and times shared out as in `fallback`."""
    kept = {
        node: share for node, share in holders.items() if not node or not (node in targets or is_place_or_time(node))
    }
    freed = sum(share for node, share in holders.items() if node not in kept)
    return kept | {node: kept.get(node, 0) + freed * share for node, share in fallback.items()} if freed else kept


def _by_head(probabilities: Floats, forest: Forest, passage: Passage, first: int) -> Probabilities:
    holders: Probabilities = defaultdict(float)
    for output in np.flatnonzero(probabilities >= min(_LEAST_PROBABILITY, float(probabilities.max()))).tolist():
        token = first + output - 1
        node = forest.head({"start": passage.starts[token], "end": passage.ends[token]}) if output else None
        # A quotation mark stands for whoever wrote the words, as the writer does.
        holders[name_head(node) if node and node.upos != "PUNCT" else None] += float(probabilities[output])
    return holders
