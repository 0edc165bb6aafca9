"""The neural pointer, which reads a sentence once and scores each word, and the writer, as each opinion's holder."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from opinionkit.files import FilePath
from opinionkit.neural.inputs import Window, distances_from
from opinionkit.neural.network import Floats, network, softmax
from opinionkit.records.model import Opinion
from opinionkit.records.tree import Forest, Node
from opinionkit.syntax.passage import Passage

_LEAST_CHANCE = 0.01


def with_writer(window: Window) -> Window:
    """The window with a first output, at `[CLS]`, that stands for the writer."""
    return Window(window.ids, window.marks, [0, *window.positions])


def holder_buckets(expression: range, count: int) -> NDArray[np.int64]:
    return np.concatenate([[0], distances_from(expression, count)])


@dataclass
class Pointing:
    vector: Floats
    """The expression in its context."""
    holders: dict[Node | None, float] = field(default_factory=lambda: defaultdict(float))
    """The chance of each likely head, None being the writer."""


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
    def __init__(self, model: FilePath | None = None) -> None:
        self._network = network("pointer", model)

    def __call__(self, text: str, forest: Forest, opinions: Sequence[Opinion]) -> list[Pointing]:
        width = self._network.details["outputs"]["expression"]
        pointings = [Pointing(np.zeros(width, np.float32)) for _ in opinions]
        by_passage: dict[tuple[int, int], list[int]] = defaultdict(list)
        for i, opinion in enumerate(opinions):
            if (index := forest.sentence_at(opinion["start"])) < len(forest.sentences):
                by_passage[_extent(text, forest, index)].append(i)
        for extent, members in by_passage.items():
            passage = Passage(text, *extent)
            for first, window in passage.windows(self._network.vocabulary):
                count, outputs = len(window.positions), None
                for i in members:
                    atoms = passage.covering(opinions[i])
                    if atoms and first <= atoms.start < first + count:
                        outputs = outputs or self._network(with_writer(window))
                        inside = range(atoms.start - first, min(atoms.stop - first, count))
                        vector = pointings[i].vector = outputs["expression"][inside.start + 1 : inside.stop + 1].mean(0)
                        scores = self._network.pair_scores(
                            "pair", vector, outputs["holder"], holder_buckets(inside, count)
                        )
                        chances = softmax(scores[:, 0])
                        for output in np.flatnonzero(chances >= _LEAST_CHANCE).tolist():
                            atom = first + output - 1
                            place = {"start": passage.starts[atom], "end": passage.ends[atom]}
                            node = forest.head(place) if output else None
                            pointings[i].holders[node and _name_head(node)] += float(chances[output])
        return pointings
