"""Word pieces and their frozen embeddings, shared by every model that was built on the same encoder."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from opinionkit.errors import ModelError
from opinionkit.files import MODELS

MAX_PIECES_A_WORD = 12
MAX_PIECES = 256
"""The longest input of any encoder, `[CLS]` and `[SEP]` included."""


def _load_tokenizer(path: Path) -> tuple[Callable[[str], Encoding], list[int]]:
    """A function that reads even a user's own "[SEP]" as text, and the ids of `[CLS]`, `[SEP]` and `[UNK]`."""
    tokenizer = Tokenizer.from_file(str(path))
    if hasattr(tokenizer, "compile"):
        encode = partial(tokenizer.compile().encode, add_special_tokens=False)
        return partial(encode, encode_special_tokens=True), encode("[CLS][SEP][UNK]").ids
    # Beside transformers, which holds tokenizers below 1.0.
    special = tokenizer.encode("[CLS][SEP][UNK]").ids
    tokenizer.encode_special_tokens = True
    return partial(tokenizer.encode, add_special_tokens=False), special


class Vocabulary:
    """A tokenizer and the embedding of each of its pieces."""

    def __init__(self, name: str, folder: Path = MODELS) -> None:
        self.name = name
        try:
            self._encode, special = _load_tokenizer(folder / f"{name}.tokenizer.json")
            with np.load(folder / f"{name}.embeddings.npz") as arrays:
                self._rows, self._scales = arrays["rows"], arrays["scales"]
        except Exception as error:  # tokenizers raises the bare Exception
            remedy = "reinstall opinionkit" if folder == MODELS else f"delete {folder}"
            raise ModelError(f"the {name} vocabulary is missing or damaged; {remedy}") from error
        self.first, self.separator, self.unknown = special
        self.pieces = lru_cache(maxsize=1 << 16)(self._pieces)

    def _pieces(self, word: str) -> tuple[int, ...]:
        ids = self._encode(word[:100]).ids
        return tuple(ids[:MAX_PIECES_A_WORD]) or (self.unknown,)

    def encode(self, text: str) -> list[int]:
        """The pieces of a text's words, in order."""
        return [piece for word in text.split() for piece in self.pieces(word)]

    def embed(self, ids: NDArray[np.int64]) -> NDArray[np.float32]:
        """The embedding of each piece."""
        embedded: NDArray[np.float32] = self._rows[ids] * self._scales[ids]
        return embedded

    def word_vector(self, word: str) -> NDArray[np.float32]:
        """The mean embedding of a word's pieces, scaled to length 1."""
        vector: NDArray[np.float32] = self.embed(np.array(self.pieces(word))).mean(0)
        return vector / np.linalg.norm(vector)


@cache
def vocabulary(name: str, folder: Path = MODELS) -> Vocabulary:
    """A vocabulary, loaded once."""
    return Vocabulary(name, folder)
