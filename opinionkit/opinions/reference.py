"""The noun or name that a pronoun stands for."""

from opinionkit.opinions.gender import CLEAR_GENDER
from opinionkit.opinions.mentions import Mentions, is_abbreviation, is_name, name_words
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
# A report tells of many people and things at once, so the likeliest must be well ahead.
_LEAST_LEAD = 2.0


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


def _candidates(mentions: Mentions, pronoun: Node) -> dict[Node, float]:
    """Each earlier word that a pronoun may stand for, the nearest first, with its score."""
    sentence = mentions.forest.sentence_at(pronoun.start)
    scores = {}
    for back in range(_SENTENCES_BACK + 1):
        earlier = mentions.forest.tree(sentence - back)
        end = len(earlier) if back else pronoun.index
        for noun in reversed(earlier[max(0, end - _WORDS_BACK) : end]):
            if (score := _salience(mentions, pronoun, noun)) is not None:
                scores[noun] = score - back
    return scores


def _is_part_of(word: Node, name: Node) -> bool:
    return any(word.lemma == part.lemma for part in name_words(name))


def _is_doubtful(mentions: Mentions, pronoun: Node, noun: Node, rivals: list[Node]) -> bool:
    """Whether a report leaves it open that a pronoun means this noun, and none of the words that come near it."""
    wanted = _CLASSES[pronoun.form]
    if wanted in _GENDERS and _GENDERS[wanted] * mentions.gender(noun) < CLEAR_GENDER:
        return True
    # The person whom the reporter names before a quotation is its speaker as often as its subject.
    if wanted != "it" and mentions.quoted.hold(pronoun.start) and not mentions.quoted.hold(noun.start):
        return True
    # In "Reed declined to attack him", "him" is not Reed.
    if pronoun.relation == "obj" and pronoun.parent and pronoun.parent.subject() is noun:
        return True
    # An unknown name passes for a product, or for a firm.
    if is_name(noun) and mentions.kind(noun) == "product":
        return True
    return not all(_is_part_of(noun, rival) or _is_part_of(rival, noun) for rival in rivals)


def resolved(mentions: Mentions, word: Node) -> Node | None:
    """The noun behind a third-person pronoun, or None if none fits. Any other word stands for itself."""
    if not _pronoun_class(word):
        return word
    found, rivals = word, []
    for _ in range(_LONGEST_CHAIN):
        scores = _candidates(mentions, found)
        if max(scores.values(), default=0) <= _LEAST_SALIENCE:
            return None
        found = max(scores, key=scores.__getitem__)
        rivals += [each for each in scores if each.upos != "PRON" and scores[each] > scores[found] - _LEAST_LEAD]
        if not _pronoun_class(found):
            return None if mentions.is_report and _is_doubtful(mentions, word, found, rivals) else found
    return None
