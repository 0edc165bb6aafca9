"""The noun or name that a pronoun stands for."""

from opinionkit.opinions.gender import CLEAR_GENDER
from opinionkit.opinions.mentions import Mentions, is_abbreviation, is_name
from opinionkit.opinions.nouns import POSSESSIVE_PRONOUNS, Kind
from opinionkit.records.tree import Node
from opinionkit.syntax.pronouns import FEMININE, MASCULINE, NEUTER, THIRD_PERSON_PLURAL

_SENTENCES_BACK = 3
_WORDS_BACK = 60
_LONGEST_CHAIN = 12
_ROLE_SALIENCE = {"nsubj": 2.0, "root": 1.5, "obj": 1.5, "conj": 0.5, "nmod": 0.0, "obl": 0.0}
_TIME_OR_PLACE = frozenset({"in", "at", "for", "since", "during", "until"})
# How well a noun of each kind suits each class of pronoun. It never stands for a kind that is not listed.
_SUITS: dict[str, dict[Kind, float]] = {
    "it": {"product": 1.5, "aspect": 0, "abstract": 0, "group": -0.5, "place": -1.5},
    "mine": {"product": 0.5},
    "they": {"product": 1, "aspect": 0, "abstract": -1, "group": 0.5, "person": 0.5},
    "he": {"person": 1},
    "she": {"person": 1},
}
_CLASSES = (
    dict.fromkeys(NEUTER, "it")
    | dict.fromkeys(THIRD_PERSON_PLURAL | {"these"}, "they")
    | dict.fromkeys(POSSESSIVE_PRONOUNS, "mine")
    | dict.fromkeys(MASCULINE, "he")
    | dict.fromkeys(FEMININE, "she")
)
_EMPTY_NOUNS = frozenset("thing way fact reason point lot bit kind sort idea question problem truth".split())
_GENDERS = {"she": 1, "he": -1}
_LEAST_SALIENCE = 0.9


def _pronoun_class(word: Node) -> str | None:
    """None also for "this" and "that", which more often stand for a whole clause than for a noun."""
    return _CLASSES.get(word.form) if word.upos == "PRON" and word.relation != "expl" else None


def _salience(mentions: Mentions, pronoun: Node, noun: Node) -> float | None:
    """How likely an earlier word is to stand for what the pronoun does, or None when it cannot."""
    wanted = _CLASSES[pronoun.form]
    if _pronoun_class(noun) == wanted:
        return 3.5
    if (
        noun.upos not in ("NOUN", "PROPN")
        or noun.relation not in _ROLE_SALIENCE
        or noun.deprel == "nmod:desc"
        or noun.kid("cop")
    ):
        return None
    # In "Firefox beats it", "it" is not Firefox.
    if noun.parent is pronoun.parent and pronoun.deprel != "nmod:poss":
        return None
    if noun.lemma in _EMPTY_NOUNS:
        return None
    kind, is_named = mentions.kind(noun), is_name(noun) and not is_abbreviation(noun)
    if kind not in _SUITS[wanted] or (wanted in _GENDERS and _GENDERS[wanted] * mentions.gender(noun) < -CLEAR_GENDER):
        return None
    is_plural = (noun.form != noun.lemma or noun.form == "people") and not (is_named and kind == "person")
    # A firm is "they" too, but "the Accord" is not.
    is_firm = kind == "group" or (is_named and kind == "product" and not noun.kid("det", "nmod:poss"))
    if is_plural != (wanted == "they") and not (is_firm and wanted == "they"):
        return None
    score = _ROLE_SALIENCE[noun.relation] + _SUITS[wanted][kind] + 1.5 * (is_named and kind in ("person", "product"))
    return score + 0.5 - 1.5 * (noun.relation in ("obl", "nmod") and noun.marker() in _TIME_OR_PLACE)


def _antecedent(mentions: Mentions, pronoun: Node) -> Node | None:
    sentence = mentions.forest.sentence_at(pronoun.start)
    best, best_score = None, _LEAST_SALIENCE
    for back in range(_SENTENCES_BACK + 1):
        earlier = mentions.forest.tree(sentence - back)
        end = len(earlier) if back else pronoun.index
        for noun in reversed(earlier[max(0, end - _WORDS_BACK) : end]):
            if (score := _salience(mentions, pronoun, noun)) is not None and score - back > best_score:
                best, best_score = noun, score - back
    return best


def resolved(mentions: Mentions, word: Node) -> Node | None:
    """The noun behind a third-person pronoun, or None if none fits. Any other word stands for itself."""
    found: Node | None = word
    for _ in range(_LONGEST_CHAIN):
        if found is None or not _pronoun_class(found):
            return found
        found = _antecedent(mentions, found)
    return None
