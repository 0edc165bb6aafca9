"""Expression embeddings from an unfolding recursive autoencoder (Socher et al. 2011)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from opinionkit.neural.network import Floats
from opinionkit.neural.vocabulary import vocabulary
from opinionkit.records.markup import plain
from opinionkit.records.tree import Node

DIMENSIONS = 100
MOST_WORDS = 8
WORD_VECTORS = "minilm"

type Shape = int | tuple[Shape, Shape]
"""A binary tree whose leaves are the positions of an expression's words."""


def binarised(nodes: Sequence[Node]) -> Shape:
    """The dependency tree of some words as a binary one: a head takes in its dependents, the nearest first."""
    if len(nodes) == 1:
        return 0
    position = {node: i for i, node in enumerate(nodes)}

    def joined(shapes: list[tuple[int, Shape]], centre: int, shape: Shape) -> Shape:
        for place, other in sorted(shapes, key=lambda item: (item[0] < centre, abs(item[0] - centre))):
            shape = (other, shape) if place < centre else (shape, other)
        return shape

    def below(node: Node) -> tuple[int, Shape]:
        return position[node], joined(
            [below(child) for child in node.children if child in position], position[node], position[node]
        )

    first, *others = (below(node) for node in nodes if node.parent not in position)
    return joined(others, *first)


@lru_cache(maxsize=1 << 12)
def _word_vector(form: str) -> Floats:
    words = vocabulary(WORD_VECTORS)
    vector: Floats = words.embed(np.array(words.pieces(plain(form)))).mean(0)
    return vector


def raw_word_vectors(nodes: Sequence[Node]) -> Floats:
    """The mean of each word's pretrained piece embeddings, a row for each word."""
    return np.array([_word_vector(node.form) for node in nodes])


@dataclass
class Autoencoder:
    """The encoding half; the decoder is needed only in training."""

    centre: Floats
    projection: Floats
    """With `centre`, the principal components that bring pretrained word vectors down to 100 dimensions."""
    weights: Floats
    bias: Floats

    def leaves(self, nodes: Sequence[Node]) -> Floats:
        """The 100-dimensional vector of each word."""
        projected: Floats = (raw_word_vectors(nodes) - self.centre) @ self.projection
        return projected

    def parent(self, children: Floats) -> Floats:
        """A node's vector, from its two children's vectors side by side."""
        encoded: Floats = np.tanh(children @ self.weights + self.bias)
        return encoded

    def embed(self, nodes: Sequence[Node]) -> Floats:
        """The vector of an expression, from its first eight words. It is zero for no words."""
        if not nodes:
            return np.zeros(DIMENSIONS, np.float32)
        leaves = self.leaves(nodes[:MOST_WORDS])

        def normalized(shape: Shape) -> Floats:
            return (
                leaves[shape]
                if isinstance(shape, int)
                else self.parent(np.concatenate([normalized(part) for part in shape]))
            )

        return normalized(binarised(nodes[:MOST_WORDS]))
