"""What kind of thing a noun is, and how a person would write it in a table."""

from functools import cache, lru_cache
from importlib.resources import files
from typing import Literal, cast

import numpy as np

from opinionkit.neural.network import Floats
from opinionkit.neural.vocabulary import vocabulary
from opinionkit.opinions.animacy import animate_nouns
from opinionkit.records.tree import Node

type Kind = Literal["person", "group", "place", "time", "abstract", "product", "aspect"]
POSSESSIVE_PRONOUNS = frozenset({"mine", "ours", "yours", "hers", "theirs"})
_SHARPNESS = 20
_NAMES = (
    "smith johnson garcia murphy cohen patel schmidt rossi nguyen petrov ahmed kowalski williams anderson john mary"
    " david sarah reagan thatcher merkel mandela kennedy churchill obama blair putin pelosi dickens".split(),
    "sony samsung nokia canon nikon toyota volkswagen peugeot corolla mustang iphone kindle xbox firefox linux windows"
    " spotify netflix google amazon ikea nike pepsi lego bosch dell ryanair hilton photoshop".split(),
)


@cache
def _typical_nouns() -> tuple[Floats, list[Kind], Floats]:
    """The vector of each noun in nouns.txt, the kinds, and a matrix of which noun is of which kind."""
    lines = [line.split(": ") for line in files(__package__).joinpath("nouns.txt").read_text("utf-8").splitlines()[1:]]
    nouns = [(cast(Kind, kind), noun) for kind, listed in lines for noun in listed.split()]
    kinds = sorted({kind for kind, _ in nouns})
    vectors = np.array([vocabulary("minilm").word_vector(noun) for _, noun in nouns])
    return vectors, kinds, np.array([[own == kind for kind in kinds] for own, _ in nouns], np.float32)


@lru_cache(maxsize=1 << 14)
def noun_kind(noun: str) -> tuple[Kind, float]:
    """The kind of the typical nouns that are nearest to this one, and its cosine with the nearest."""
    vectors, kinds, members = _typical_nouns()
    cosines = vectors @ vocabulary("minilm").word_vector(noun)
    kind = kinds[int((np.exp(_SHARPNESS * cosines) @ members).argmax())]
    # "Presidency" is near "president".
    return "abstract" if kind == "person" and noun not in animate_nouns() else kind, float(cosines.max())


@cache
def _person_axis() -> tuple[Floats, Floats]:
    people, brands = (np.mean([vocabulary("minilm").word_vector(name) for name in names], 0) for names in _NAMES)
    half = (people - brands) / 2
    return (people + brands) / 2, half / (half @ half)


@lru_cache(maxsize=1 << 14)
def name_personhood(name: str) -> float:
    """From about -1 for a word of a brand's name to 1 for one of a person's, by its word embedding."""
    centre, axis = _person_axis()
    return float((vocabulary("minilm").word_vector(name) - centre) @ axis)


def _is_common_word(word: str) -> bool:
    return len(vocabulary("minilm").pieces(word)) == 1


def target_lemma(head: Node) -> str:
    """The head's lemma, or the word itself where the lemma is no word ("lense") or another one ("steer")."""
    form, lemma = head.form, head.lemma
    if form == lemma or form in POSSESSIVE_PRONOUNS or form.endswith("ing") or head.upos in ("ADJ", "ADV"):
        return form
    if _is_common_word(lemma):
        return lemma
    return form if _is_common_word(form) or form.endswith(("ies", "ss", "us", "is")) else lemma
