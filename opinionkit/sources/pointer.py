"""The neural pointer, which reads a sentence once and scores each word, and the writer, as each opinion's holder."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from opinionkit.files import FilePath
from opinionkit.neural.inputs import Window, distances_from
from opinionkit.neural.network import Floats, network
from opinionkit.probability import softmax
from opinionkit.records.model import Opinion, Regions
from opinionkit.records.tree import Forest, Node
from opinionkit.sources.candidates import Candidate
from opinionkit.sources.quick import certainty, quick_features, shipped_ranker
from opinionkit.sources.ranker import Ranker
from opinionkit.syntax.passage import Passage
from opinionkit.syntax.quotes import quoted_regions

_LEAST_PROBABILITY = 0.01
_LEAST_CERTAINTY = 0.8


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
    holders: dict[Candidate, float]
    """The probability of each likely head, None being the writer."""


def _name_head(node: Node) -> Node:
    while node.parent and node.relation in ("flat", "goeswith"):
        node = node.parent
    return node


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
        self._network = network("pointer", model)
        self._quick = shipped_ranker() if quick else None

    def __call__(self, text: str, forest: Forest, opinions: Sequence[Opinion]) -> list[Pointing]:
        """An answer for each opinion."""
        by_passage: dict[tuple[int, int], list[int]] = defaultdict(list)
        for i, opinion in enumerate(opinions):
            if (index := forest.sentence_at(opinion["start"])) < len(forest.sentences):
                by_passage[_extent(text, forest, index)].append(i)
        # A span that covers no word keeps this answer.
        pointings = [Pointing(np.zeros(self._network.details["outputs"]["expression"], np.float32), {None: 1})] * len(
            opinions
        )
        quoted = quoted_regions(text if self._quick and opinions else "")
        for extent, members in by_passage.items():
            if self._quick and (sure := _sure_answers(self._quick, forest, [opinions[i] for i in members], quoted)):
                for i, holders in zip(members, sure, strict=True):
                    pointings[i] = Pointing(None, holders)
                continue
            passage = Passage(text, *extent)
            for first, window in passage.windows(self._network.vocabulary):
                count, outputs = len(window.positions), None
                for i in members:
                    tokens = passage.covering(opinions[i])
                    if tokens and first <= tokens.start < first + count:
                        outputs = outputs or self._network(with_writer(window))
                        vector, probabilities = self._point(
                            outputs, range(tokens.start - first, min(tokens.stop - first, count))
                        )
                        pointings[i] = Pointing(vector, _by_head(probabilities, forest, passage, first))
        return pointings

    def _point(self, outputs: dict[str, Floats], tokens: range) -> tuple[Floats, Floats]:
        vector = outputs["expression"][tokens.start + 1 : tokens.stop + 1].mean(0)
        buckets = holder_buckets(tokens, len(outputs["holder"]) - 1)
        return vector, softmax(self._network.pair_scores("pair", vector, outputs["holder"], buckets)[:, 0])


def _sure_answers(
    ranker: Ranker, forest: Forest, opinions: Sequence[Opinion], quoted: Regions
) -> list[dict[Candidate, float]]:
    """The quick pointer's answers for the opinions of one passage, or none if it is unsure of any."""
    answers = []
    for opinion in opinions:
        if not (head := forest.head(opinion)):
            return []
        candidates, features = quick_features(forest.nodes(opinion), head, quoted)
        holders = dict(zip(candidates, ranker.probabilities(features), strict=True))
        if certainty(holders, head, quoted) < _LEAST_CERTAINTY:
            return []
        answers.append({each: share for each, share in holders.items() if share >= _LEAST_PROBABILITY})
    return answers


def _by_head(probabilities: Floats, forest: Forest, passage: Passage, first: int) -> dict[Candidate, float]:
    holders: dict[Candidate, float] = defaultdict(float)
    for output in np.flatnonzero(probabilities >= min(_LEAST_PROBABILITY, probabilities.max())).tolist():
        token = first + output - 1
        node = forest.head({"start": passage.starts[token], "end": passage.ends[token]}) if output else None
        holders[node and _name_head(node)] += float(probabilities[output])
    return holders
