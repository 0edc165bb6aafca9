"""What an encoder reads. Training and inference both build their inputs here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from opinionkit.neural.vocabulary import MAX_PIECES, Vocabulary

_OFFSETS = np.arange(MAX_PIECES)[None, :] - np.arange(MAX_PIECES)[:, None]
_DISTANCE_STEPS = np.array([1, 2, 3, 4, 5, 6, 8, 11, 16, 24, 36])
DISTANCES = 2 * len(_DISTANCE_STEPS) + 1
DISTANCE_BUCKETS: NDArray[np.int64] = len(_DISTANCE_STEPS) + np.sign(_OFFSETS) * np.searchsorted(
    _DISTANCE_STEPS, np.abs(_OFFSETS), side="right"
)
"""`DISTANCE_BUCKETS[i, j]` says how far word j stands from word i, and on which side."""


def _offset_buckets(exact: int = 16, far: int = 16) -> NDArray[np.int64]:
    offsets = np.arange(-MAX_PIECES + 1, MAX_PIECES)
    starts = np.r_[1:exact, (exact * (MAX_PIECES / exact) ** (np.arange(far) / far)).astype(np.int64)]
    return np.asarray(len(starts) + np.sign(offsets) * np.searchsorted(starts, np.abs(offsets), side="right"), np.int64)


OFFSET_BUCKETS = _offset_buckets()
"""The bucket of each offset between pieces, from -(MAX_PIECES - 1) up. DeBERTa's far offsets have nearly the same
embedding, so they share their mean, and fewer need scoring."""


@dataclass
class Window:
    """Word pieces, a learned mark on each, and the positions whose outputs are wanted."""

    ids: list[int]
    marks: list[int]
    positions: list[int] = field(default_factory=list)


def word_window(vocabulary: Vocabulary, words: Iterable[str], marks: Iterable[int]) -> Window:
    """A window with an output at the first piece of each word. It stops before a word that does not fit."""
    ids, piece_marks, positions = [vocabulary.first], [0], []
    for word, mark in zip(words, marks, strict=True):
        pieces = vocabulary.pieces(word)
        if len(ids) + len(pieces) >= MAX_PIECES:
            break
        positions.append(len(ids))
        ids += pieces
        piece_marks.append(mark)
        piece_marks += [0] * (len(pieces) - 1)
    return Window([*ids, vocabulary.separator], [*piece_marks, 0], positions)


def word_windows(vocabulary: Vocabulary, words: Sequence[str]) -> Iterable[tuple[int, Window]]:
    """Windows that cover all the words, each with the index of its first word."""
    start = 0
    while start < len(words):
        rest = words[start : start + MAX_PIECES]
        window = word_window(vocabulary, rest, [0] * len(rest))
        yield start, window
        start += len(window.positions)


def distances_from(span: range, count: int) -> NDArray[np.int64]:
    """The bucket of each of `count` words' distance from the nearest word of a span."""
    words = np.arange(count)
    return np.asarray(DISTANCE_BUCKETS[words.clip(span.start, span.stop - 1), words])
