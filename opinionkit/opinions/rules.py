"""Dependency rules from an opinion word to its targets (Somasundaran and Wiebe 2009, section 3.1)."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from opinionkit.opinions.lexicon import Lexicon
from opinionkit.opinions.negation import NEGATIVE_PRONOUNS, is_reversed
from opinionkit.opinions.nouns import POSSESSIVE_PRONOUNS, target_lemma
from opinionkit.records.markup import plain
from opinionkit.records.model import POLARITIES, Opinion, Sentence, Target, opinion_at, target_at
from opinionkit.records.tree import NOMINAL, Node
from opinionkit.syntax.pronouns import SECOND_PERSON, is_first_person

NAME_RELATIONS = frozenset({"compound", "flat", "nummod", "goeswith"})
_CHOOSING = frozenset({"prefer", "choose", "pick", "favour", "favor", "like", "recommend", "love"})
_DEFEATING = frozenset("beat crush defeat destroy outclass outdo outperform outshine surpass trounce trump".split())
# The subject of these verbs holds the opinion; the subject of any other is judged by it.
ATTITUDES = _CHOOSING | frozenset(
    "accept admire adore agree appreciate approve attack avoid blame complain condemn criticise criticize defend "
    "despise detest disagree dislike distrust ditch doubt dump endorse enjoy fear hate loathe oppose praise "
    "regret reject resent respect support thank trust value want welcome accuse applaud assail back blast denounce "
    "deplore deride dismiss hail lambaste mock rebuke ridicule slam".split()
)
# So does a person who is one of these.
FEELINGS = frozenset(
    "afraid angry anxious comfortable concerned confident confused disappointed eager excited fond frustrated glad"
    " grateful happy hopeful impressed interested lucky nervous optimistic pleased poised proud ready sad satisfied"
    " scared sick skeptical sorry supportive surprised shocked thrilled delighted outraged"
    " thankful tired unhappy upset willing worried"
    " alarmed appalled disgruntled disillusioned dismayed dissatisfied fearful furious uneasy wary".split()
)
_COMPARING = frozenset({"than", "then", "as", "compare"})
_ABOUT = frozenset({"about", "with", "of", "for", "at", "by", "on", "in", "to", "toward", "towards", "against"})

type Found = list[Node | None]


def is_speaker(word: Node) -> bool:
    """Whether a word means the writer or the reader. "Mine" means a thing."""
    return (is_first_person(word.word["text"]) or word.form in SECOND_PERSON) and word.form not in POSSESSIVE_PRONOUNS


def _subject(word: Node) -> Found:
    return [word.subject()]


def _object_of(word: Node, *markers: str) -> Node | None:
    return next((child for child in word.kids("obl", "nmod", "advcl") if child.marker() in markers), None)


def _modified(word: Node, *relations: str) -> Node | None:
    return word.parent if word.relation in relations else None


def _comparative(word: Node) -> Found:
    if _COMPARING.isdisjoint([node.lemma for node in word.sentence[word.index : word.index + 20]]):
        return []
    phrase = [word, *word.kids("advmod", "amod")]
    for node in (word, *word.ancestors()):
        if node.relation not in ("amod", "advmod", "obj", "xcomp"):
            break
        phrase += [node.parent] if node.parent else []
    is_unequal = any(child.lemma in ("as", "so") for child in word.children) and is_reversed(word)
    for node in phrase:
        if rival := _object_of(node, "than", "then", "compared to", *["as"] * is_unequal):
            clause = next((each for each in phrase if each.subject()), word)
            return [clause.subject() or _modified(word, "amod"), rival.kid("nsubj") or rival]
    return []


def _is_bracket(word: Node) -> bool:
    return not word.form[0].isalnum() and not plain(word.form).strip("<>")


def _inequality(word: Node) -> Found:
    is_sign = _is_bracket(word) and 0 < word.index < len(word.sentence) - 1
    sides = [word.sentence[word.index + step] for step in (-1, 1)] if is_sign else []
    return [*sides] if all(side.upos in NOMINAL for side in sides) else []


def _preference(word: Node) -> Found:
    chosen = word.kid("obj")
    if word.lemma not in _CHOOSING or not chosen:
        return []
    markers = ("over", "instead of", "to") if word.lemma == "prefer" else ("over", "instead of")
    rival = _object_of(word, *markers) or _object_of(chosen, *markers)
    return [chosen, rival] if rival else []


def _defeat(word: Node) -> Found:
    if word.lemma not in _DEFEATING:
        return []
    if loser := word.kid("nsubj:pass"):
        return [_object_of(word, "by"), loser]
    return [word.subject(), word.kid("obj")]


def _direct_object(word: Node) -> Found:
    subject = word.subject()
    is_judged = word.lemma in ATTITUDES or not subject or is_speaker(subject)
    return [word.kid("obj", "nsubj:pass")] if word.upos == "VERB" and is_judged else []


def _prepositional_object(word: Node) -> Found:
    subject = word.subject()
    if subject and not is_speaker(subject) and word.lemma not in ATTITUDES:
        return []
    return [_object_of(word, *_ABOUT)] if word.relation != "amod" else []


def _nominal_subject(word: Node) -> Found:
    return [] if word.upos == "VERB" and word.lemma in ATTITUDES else _subject(word)


def _adjectival_modifier(word: Node) -> Found:
    return [_modified(word, "amod", "acl")]


def _conjoined_adjective(word: Node) -> Found:
    first = _modified(word, "conj")
    return _adjectival_modifier(first) if first else []


def _through_verb(word: Node) -> Found:
    verb = _modified(word, "advmod", "obj")
    return _subject(verb) if verb else []


def _bare_verdict(word: Node) -> Found:
    is_aside = word.upos in ("SYM", "INTJ", "X", "PUNCT") or not any(
        node.upos in ("VERB", "AUX") for node in word.sentence[:12]
    )
    return [word.sentence[word.index - 1]] if is_aside and word.index else []


class Rule(NamedTuple):
    """A syntactic pattern from an opinion word to its target."""

    name: str
    example: str
    find: Callable[[Node], Found]
    """The target, and for a comparison then its rival, which gets the opposite polarity."""


# The first rule that finds a target wins.
RULES = (
    Rule("inequality", "[Vim] > [Emacs]", _inequality),
    Rule("preference", "I prefer [Vim] to [Emacs].", _preference),
    Rule("defeat", "[Vim] beats [Emacs].", _defeat),
    Rule("comparative", "[Vim] is faster than [Emacs].", _comparative),
    Rule("direct-object", "I love [Firefox].", _direct_object),
    Rule("prepositional-object", "I am happy with [Firefox].", _prepositional_object),
    Rule("nominal-subject", "[Firefox] is wonderful.", _nominal_subject),
    Rule("adjectival-modifier", "I saw an annoying [popup].", _adjectival_modifier),
    Rule("conjoined-adjective", "I use a large and annoying [toolbar].", _conjoined_adjective),
    Rule("through-verb", "[Firefox] runs smoothly.", _through_verb),
    Rule("bare-verdict", "[Firefox] \N{THUMBS UP SIGN}", _bare_verdict),
)


def _targets(text: str, node: Node | None, sign: int) -> Iterator[Target]:
    if node is None or is_speaker(node) or node.lemma in NEGATIVE_PRONOUNS:
        return
    judged = node.with_conjuncts()
    # "Firefox is a great browser" praises Firefox too.
    if node.kid("cop") and (subject := node.subject()) and not is_speaker(subject):
        judged = [*subject.with_conjuncts(), node]
    for each in judged:
        if each.upos in NOMINAL or each.relation == "csubj":
            yield target_at(each.phrase(text, NAME_RELATIONS), POLARITIES[sign]) | {"lemma": target_lemma(each)}


def rule_targets(text: str, word: Node, sign: int) -> tuple[str, list[Target]]:
    """The name of the first rule that finds targets for an opinion word, and those targets."""
    for rule in RULES:
        sides = zip(rule.find(word), (sign, -sign), strict=False)
        if targets := [target for node, side in sides for target in _targets(text, node, side)]:
            return rule.name, targets
    return "no-target", []


def rule_opinions(
    text: str, sentence: Sentence, lexicon: Lexicon, nodes: Callable[[], list[Node]]
) -> Iterator[Opinion]:
    """Every lexicon entry in a sentence, with the targets that the rules find for it."""
    for first, after, prior in lexicon.matches(sentence["words"]):
        words = nodes()[first:after]
        head = next((word for word in words if word.parent not in words), words[0])
        is_excessive = head.upos == "ADJ" and any(
            child.lemma == "too" and child.index < head.index for child in head.children
        )
        prior = 1 if head.lemma in _DEFEATING and head.upos == "VERB" else -1 if is_excessive else prior
        sign = -prior if is_reversed(head) else prior
        opinion = opinion_at(text, words[0].start, words[-1].end) | {"polarity": POLARITIES[sign], "targets": []}
        # An angle bracket is an opinion only between two things.
        if _is_bracket(head) and not _inequality(head):
            continue
        opinion["rule"], opinion["targets"] = rule_targets(text, head, sign)
        yield opinion
