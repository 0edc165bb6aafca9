"""Whether a noun, a title or a first name is used of women or of men."""

from functools import cache, lru_cache

import numpy as np

from opinionkit.neural.network import Floats
from opinionkit.neural.vocabulary import vocabulary

CLEAR_GENDER = 0.3
"""A gender this far on the wrong side rules a person out."""
_FEMININE_NOUNS = frozenset(
    "mrs ms miss madam dame lady baroness queen princess duchess sister mother mom mum wife widow daughter girl aunt"
    " niece actress girlfriend grandmother".split()
)
_MASCULINE_NOUNS = frozenset(
    "mr sir lord king prince duke pope sheikh brother father dad husband son boy guy uncle nephew boyfriend"
    " grandfather".split()
)
_WOMEN = "she her woman mary anna elizabeth sarah maria susan laura fatima julia".split()
_MEN = "he his man john peter david james carlos michael robert ahmed paul".split()


def noun_gender(noun: str) -> float:
    """1 for a noun or title that is used of women, -1 for one of men, and 0 for any other."""
    if noun in _FEMININE_NOUNS or noun.endswith("woman"):
        return 1
    return -1 if noun in _MASCULINE_NOUNS or noun in ("man", "spokesman", "businessman", "congressman") else 0


@cache
def _gender_axis() -> tuple[Floats, Floats]:
    women, men = (
        np.mean([vocabulary("minilm").word_vector(word) for word in words], axis=0) for words in (_WOMEN, _MEN)
    )
    half = (women - men) / 2
    return (women + men) / 2, half / (half @ half)


@lru_cache(maxsize=1 << 12)
def name_gender(first_name: str) -> float:
    """From about -1 for a man's first name to 1 for a woman's, by its word embedding. An unknown name is near 0."""
    centre, axis = _gender_axis()
    return round(float((vocabulary("minilm").word_vector(first_name) - centre) @ axis), 2)
