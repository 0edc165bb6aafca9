"""Sentences as vectors that are close when they make the same point."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from opinionkit.files import FilePath
from opinionkit.neural.inputs import Window
from opinionkit.neural.network import Floats, network
from opinionkit.neural.vocabulary import Vocabulary
from opinionkit.records.stage import thread_map

_MOST_PIECES = 64


def sentence_window(vocabulary: Vocabulary, sentence: str) -> Window:
    """The start of a sentence, with an output at every piece. How it ends says nothing of its point."""
    pieces = [piece for word in sentence.rstrip(".! ").split()[:_MOST_PIECES] for piece in vocabulary.pieces(word)]
    ids = [vocabulary.first, *pieces[:_MOST_PIECES], vocabulary.separator]
    return Window(ids, [0] * len(ids), list(range(len(ids))))


def unit(vectors: Floats) -> Floats:
    """The vectors at length 1. One of length 0 stays so."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


class Embedder:
    """The reasons encoder."""

    def __init__(self, model: FilePath | None, threads: int | None) -> None:
        self._network, self._threads = network("reasons", model), threads

    def _means(self, sentence: str, topic: str) -> Floats:
        """The mean output over all the pieces, and over those that the topic does not have."""
        window, shared = (sentence_window(self._network.vocabulary, text) for text in (sentence, topic))
        outputs, common = self._network(window)["vector"], set(shared.ids[1:-1])
        return np.stack([outputs.mean(0), outputs[[piece not in common for piece in window.ids]].mean(0)])

    def __call__(self, sentences: Sequence[str], topic: str = "") -> tuple[Floats, Floats]:
        """Each sentence's unit vector, less the topic's words, and the log-odds that it gives any reason at all."""
        weight, bias = self._network.arrays["reason.weight"][0], self._network.arrays["reason.bias"]
        found = thread_map(partial(self._means, topic=topic), sentences, self._threads)
        means = unit(np.array(found, np.float32).reshape(len(sentences), 2, len(weight)))
        return means[:, 1], means[:, 0] @ weight + bias
