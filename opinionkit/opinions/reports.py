"""Checks on a pair in a news report, where most polar words tell of events and most nouns near them are no target."""

from collections.abc import Mapping

from opinionkit.opinions.negation import is_reversed
from opinionkit.opinions.nouns import noun_kind
from opinionkit.opinions.rules import ATTITUDES, FEELINGS
from opinionkit.records.model import Offsets, Polarity, Target
from opinionkit.records.tree import NOMINAL, Forest, Node

_CLAUSES = frozenset({"ccomp", "advcl", "parataxis", "acl", "csubj", "conj"})
_VAGUE = frozenset(
    "something anything nothing everything someone anyone nobody what one those thing type lot way".split()
)
# Verbs and nouns for taking a stand. Whoever takes it is the holder, and what it is taken on is the target.
_STANDS = ATTITUDES | frozenset(
    "admiration approval backing commend concern condemnation criticism critic decry disapproval dismissal embrace"
    " endorsement accusation complaint lambast laud objection opposition protest question rejection scorn supporter"
    " tout".split()
)
_AIMED_AT = frozenset({"of", "on", "for", "against", "about", "to", "at", "over", "with", "toward", "towards"})
_LONGEST_PATH = 3


def _has_other_subject(word: Node, target: Node) -> bool:
    subject = word.kid("nsubj")
    return word.relation in _CLAUSES and subject is not None and target not in (subject, subject.antecedent())


def share_clause(word: Node, target: Node) -> bool:
    """Whether a word is in the target's own clause, or in one below it that has no other subject."""
    if not (route := word.route_to(target)):
        return False
    # A target may itself be a clause, or the second of two nouns.
    is_member = target.relation == "csubj" or (target.relation == "conj" and target.parent is not word)
    down = route.down[1:] if is_member else route.down
    is_embedded = any(relation.partition(":")[0] in _CLAUSES for relation in down)
    climbed = [word, *word.ancestors()][: len(route.up)]
    return not is_embedded and not any(_has_other_subject(each, target) for each in climbed)


def _is_aimed_at(expression: Node, target: Node) -> bool:
    """Whether the target is the expression's object, as in "attacked it", "was attacked" or "attacks on it"."""
    if target.relation in ("conj", "appos") and target.parent:
        target = target.parent
    if target.parent is not expression:
        return False
    is_oblique = target.relation in ("obl", "nmod") and target.marker() in _AIMED_AT
    return is_oblique or target.deprel in ("obj", "nsubj:pass")


def has_fitting_role(expression: Node, target: Node) -> bool:
    """Whether a target has the right role: the object of a stand or a feeling, or the doer of a deed."""
    if expression.form in FEELINGS or (expression.lemma in _STANDS and expression.upos in ("NOUN", "VERB")):
        return _is_aimed_at(expression, target)
    if expression.upos == "VERB" and expression.relation != "amod":
        return target.deprel == "obl:agent" or not (target.parent is expression and target.relation in ("obj", "obl"))
    return True


def _is_near(expression: Node, target: Node) -> bool:
    route = expression.route_to(target)
    if not route or len(route.up) + len(route.down) > _LONGEST_PATH:
        return False
    # Neither "voter" in "voter fraud" nor "Reed" in "Reed's plan is weak" is what is judged.
    is_modifier = target.relation == "compound" or (target.deprel == "nmod:poss" and target.parent is not route.meeting)
    return not is_modifier and "nmod" not in route.up and share_clause(expression, target)


def _is_event(expression: Node, target: Node) -> bool:
    """Whether a verb only tells what a thing does, as in "the paper underscores a change"."""
    is_thing = target.upos == "NOUN" and noun_kind(target.lemma)[0] not in ("person", "group")
    return expression.upos == "VERB" and expression.lemma not in _STANDS and is_thing


def is_sound(forest: Forest, place: Offsets, target: Target, polar: Mapping[Node, Polarity]) -> bool:
    """Whether the grammar and the lexicon leave no doubt of a pair. `polar` has the words that the lexicon lists."""
    expression, head = forest.head(place), forest.head(target)
    if not expression or not head or expression.upos == "PROPN":
        return False
    is_nameable = head.upos in NOMINAL or head.relation == "csubj"
    if (
        not is_nameable
        or head.antecedent().lemma in _VAGUE
        or (expression not in polar and _is_event(expression, head))
    ):
        return False
    if expression in polar and (polar[expression] == target["polarity"]) == is_reversed(expression):
        return False
    # Nobody holds the opinion in "if the plan is bad" or "whether it is fair".
    is_supposed = any(mark.lemma in ("if", "whether", "unless") for mark in expression.kids("mark"))
    return not is_supposed and _is_near(expression, head) and has_fitting_role(expression, head)
