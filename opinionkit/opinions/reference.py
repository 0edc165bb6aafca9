"""What a target stands for: the name behind a pronoun, and the owner of a part or an aspect."""

from opinionkit.opinions.rules import NAME_RELATIONS, SPEAKERS
from opinionkit.records.model import Target
from opinionkit.records.tree import Forest, Node

_THINGS, _GROUPS = frozenset({"it", "its", "this"}), frozenset({"they", "them", "their"})
_PEOPLE = frozenset({"he", "him", "his", "she", "her"})
_PRONOUNS = _THINGS | _GROUPS | _PEOPLE
_SENTENCES_BACK = 3
_WORDS_BACK = 60
_ROLE_SALIENCE = {"nsubj": 2.0, "root": 1.5, "obj": 1.5, "conj": 0.5, "nmod": 0.5, "obl": 0.0}
_TIME_OR_PLACE = frozenset({"in", "at", "for", "since", "during", "until"})
_HAVING = frozenset({"have", "offer", "provide", "get", "feature", "include"})


def _salience(pronoun: Node, noun: Node) -> float | None:
    """How likely a noun is to be what the pronoun means, or None when it cannot be."""
    if noun.upos not in ("NOUN", "PROPN") or noun.relation not in _ROLE_SALIENCE or noun.kid("cop"):
        return None
    # In "Firefox beats it", "it" is not Firefox.
    if noun.parent is pronoun.parent and pronoun.deprel != "nmod:poss":
        return None
    is_plural = noun.form.endswith("s") and noun.form != noun.lemma
    is_name = noun.upos == "PROPN"
    if (pronoun.form in _GROUPS and not is_plural and not is_name) or (pronoun.form in _PEOPLE and is_plural):
        return None
    score = _ROLE_SALIENCE[noun.relation] + 2.5 * is_name
    score += 1.5 if is_plural == (pronoun.form in _GROUPS) else -1.5
    return score - 2.5 * (noun.relation in ("obl", "nmod") and noun.marker() in _TIME_OR_PLACE)


def _resolved(forest: Forest, word: Node) -> Node | None:
    """The noun behind a third-person pronoun; any other word stands for itself."""
    if word.form not in _PRONOUNS or word.upos != "PRON":
        return word
    sentence = forest.sentence_at(word.start)
    best, best_score = None, 0.0
    for back in range(_SENTENCES_BACK + 1):
        earlier = (
            word.sentence[max(0, word.index - _WORDS_BACK) : word.index] if not back else forest.tree(sentence - back)
        )
        for noun in reversed(earlier[-_WORDS_BACK:]):
            if (score := _salience(word, noun)) is not None and score - back > best_score:
                best, best_score = noun, score - back
    return best


def _owner(noun: Node) -> Node | None:
    for child in noun.kids("nmod") if noun.upos != "PROPN" else noun.kids("nmod:poss"):
        if child.deprel == "nmod:poss" or child.marker() in ("of", "on", "in", "from"):
            return child
    if noun.kid("cop"):
        return noun.subject()
    verb = noun.parent
    return verb.subject() if verb and noun.relation == "obj" and verb.lemma in _HAVING else None


def link_target(text: str, forest: Forest, target: Target) -> None:
    """Adds `lemma`, and `refers_to` or `owner` where there is one."""
    if not (head := forest.head(target)):
        return
    target["lemma"] = head.lemma
    meant = _resolved(forest, head.antecedent())
    if meant and meant is not head:
        target["refers_to"] = meant.phrase(text, NAME_RELATIONS)
    elif (owner := _owner(head)) and owner.lemma not in SPEAKERS and (owner := _resolved(forest, owner)):
        target["owner"] = owner.phrase(text, NAME_RELATIONS)
