"""The parse as the tagger reads it: a learned mark on each token."""

from bisect import bisect_right
from collections.abc import Sequence

from opinionkit.neural.inputs import Window
from opinionkit.records.model import Word

# A trained tagger depends on this order.
_RELATIONS = (
    "dep root nsubj nsubj:pass csubj obj iobj obl obl:agent nmod nmod:poss nmod:desc amod advmod compound flat appos"
    " conj cc cop aux aux:pass mark case det nummod xcomp ccomp advcl acl acl:relcl parataxis expl vocative discourse"
    " punct"
).split()
_NUMBERS = {relation: number for number, relation in enumerate(_RELATIONS)}
_CLASSES = {"NOUN": 1, "PROPN": 2, "PRON": 1, "VERB": 3}
MARKS = 1 + 4 * len(_RELATIONS)


def _mark(word: Word) -> int:
    relation = _NUMBERS.get(word["deprel"]) or _NUMBERS.get(word["deprel"].partition(":")[0], 0)
    return 1 + 4 * relation + _CLASSES.get(word["upos"], 0)


def mark_parse(window: Window, starts: Sequence[int], words: Sequence[Word]) -> None:
    """Mark each token of a window, given their offsets, with the relation and the class of its word."""
    for position, start in zip(window.positions, starts, strict=False):
        if index := bisect_right(words, start, key=lambda word: word["start"]):
            window.marks[position] = _mark(words[index - 1])
