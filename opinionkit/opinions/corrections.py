"""What the parse knows better than the tagger about an opinion's targets."""

from collections.abc import Mapping

from opinionkit.opinions.mentions import Mentions
from opinionkit.opinions.negation import is_reversed
from opinionkit.opinions.rules import ATTITUDES, FEELINGS, is_speaker, rule_targets
from opinionkit.records.model import POLARITIES, SIGNS, Opinion, Polarity, Target, overlap, target_at
from opinionkit.records.tree import Node

_ADJECTIVE_RULES = frozenset({"comparative", "nominal-subject", "adjectival-modifier", "conjoined-adjective"})
_OF_USE = frozenset({"easy", "simple", "hard", "difficult", "quick", "fun", "comfortable", "convenient", "awkward"})
_CLAUSE_PARTS = frozenset("obj iobj xcomp obl nmod amod compound flat det nummod advmod nsubj aux".split())


def clear_targets(text: str, word: Node | None) -> list[Target]:
    """The targets of an expression whose grammar leaves little doubt, such as an adjective's subject or noun."""
    if not word:
        return []
    rule, targets = rule_targets(text, word, 1)
    if word.upos == "VERB":
        is_clear = rule in ("preference", "defeat") or (rule == "direct-object" and word.lemma in ATTITUDES)
    elif word.upos == "NOUN":
        is_clear = rule == "nominal-subject" and bool(word.kid("cop"))
    else:
        is_clear = word.upos == "ADJ" and word.form not in FEELINGS and rule in _ADJECTIVE_RULES
    return targets if is_clear else []


def _is_holder(word: Node, expression: Node, mentions: Mentions) -> bool:
    """Whether a word holds the opinion, as Reed does in "Reed attacked it" and "backed by Reed"."""
    if word.parent is expression and word.marker() == "by":
        return expression.lemma in ATTITUDES
    if expression.subject() is not word:
        return False
    if expression.form in FEELINGS:
        return mentions.is_person(word) or word.form == "they"
    is_active = expression.upos == "VERB" and not expression.kid("aux:pass", "nsubj:pass")
    return is_active and expression.lemma in ATTITUDES and bool(expression.kid("obj", "obl", "ccomp", "xcomp"))


def is_asked(expression: Node) -> bool:
    """Whether an expression is what a yes-or-no question asks, as in "Is it reliable?"."""
    words = expression.sentence
    return (
        words[-1].form == "?" and words[0].upos == "AUX" and words[1].lemma != "not" and words[0].parent is expression
    )


def _postponed_subject(word: Node, expression: Node) -> Node | None:
    """In "It is wrong to lie", what is wrong is the lying. In "It is easy to use", "it" is a thing."""
    is_subject = word.form == "it" and word.parent is expression and word.relation in ("expl", "nsubj")
    if not is_subject or not expression.kid("cop") or expression.lemma in _OF_USE:
        return None
    clauses = [child for child in expression.kids("csubj", "xcomp", "ccomp") if child.index > expression.index]
    return next((each for each in clauses if word.relation == "expl" or each.kid("obj")), None)


def _corrected_target(text: str, mentions: Mentions, target: Target, expression: Node) -> Target | None:
    head = mentions.forest.head(target)
    if not head or is_speaker(head) or _is_holder(head, expression, mentions) or is_asked(expression):
        return None
    if clause := _postponed_subject(head, expression):
        place = clause.phrase(text, _CLAUSE_PARTS)
        return target_at(place, target["polarity"]) if place["start"] >= expression.end else target
    return target


def _is_redundant(head: Node | None, heads: list[Node | None]) -> bool:
    """Whether a target repeats another, as "editor" does "Vim" in "Vim is a fine editor"."""
    if head and head.relation == "expl":
        return len(heads) > 1
    subject = head.kid("nsubj") if head and head.kid("cop") else None
    return subject is not None and subject.upos != "PRON" and subject in heads


def corrected(text: str, mentions: Mentions, polar: Mapping[Node, Polarity], opinion: Opinion) -> Opinion:
    """The opinion with only the targets that it can have, and with the polarity of the first of them.

    `polar` has the polarity of each word that a lexicon lists.
    """
    if not opinion["targets"] or not (expression := mentions.forest.head(opinion)):
        return opinion
    targets: list[Target] = []
    for given in opinion["targets"]:
        target = _corrected_target(text, mentions, given, expression)
        if target and not any(overlap(target, other) for other in targets):
            targets.append(target)
    heads = [mentions.forest.head(target) for target in targets]
    targets = [target for target, head in zip(targets, heads, strict=True) if not _is_redundant(head, heads)]
    # The tagger often misses a negation that stands far off, as in "I don't think that it is good".
    if targets and all(each["polarity"] == polar.get(expression) for each in targets) and is_reversed(expression):
        targets = [target_at(each, POLARITIES[-SIGNS[each["polarity"]]]) for each in targets]
    return opinion | {"targets": targets, "polarity": targets[0]["polarity"] if targets else opinion["polarity"]}
