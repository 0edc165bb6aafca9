"""Who might hold an opinion, by the parse alone (Deng and Wiebe 2016, section 5.2)."""

from collections.abc import Iterator, Sequence

from opinionkit.opinions.animacy import animate_nouns
from opinionkit.records.model import Opinion
from opinionkit.records.tree import Forest, Node
from opinionkit.sources.names.proper import name_head
from opinionkit.syntax.pronouns import SECOND_PERSON, is_first_person

_POINTING_WORDS = frozenset({"those", "these", "some", "many", "all", "both", "other", "most", "few"})
_REPORTED = ("ccomp", "parataxis")
_WORDS_AROUND = 80

type Candidate = Node | None
"""The head of a phrase that may hold an opinion, or None for the writer."""
type Probabilities = dict[Candidate, float]


def is_entity(node: Node) -> bool:
    """Whether a word heads a named entity, a pronoun or an animate noun."""
    if node.relation in ("flat", "det", "expl", "goeswith"):
        return False
    if node.upos in ("PROPN", "PRON") or "entity" in node.word:
        return True
    return node.lemma in (animate_nouns() if node.upos == "NOUN" else _POINTING_WORDS) and node.relation != "amod"


def is_voice(node: Node) -> bool:
    """Whether a word is "I", "we" or the "you" that people say of themselves, all of which voice the speaker's view."""
    return is_first_person(node.word["text"]) or node.form in SECOND_PERSON


def target_heads(opinion: Opinion, forest: Forest) -> set[Node]:
    """The heads of an opinion's targets, for whoever is judged is not the judge.

    A verb's agent is left out when there is another target too, as it may well be judging that one.
    """
    heads = {name_head(head) for target in opinion.get("targets", ()) if (head := forest.head(target))}
    agents = set(semantic_agents([node for node in forest.nodes(opinion) if node.upos == "VERB"]))
    return heads - agents or heads


def is_place_or_time(node: Node) -> bool:
    """Whether a word only says where or when, as in "in Florida" and "last month"."""
    is_place = node.word.get("entity") == "LOC" and node.marker() in ("in", "at")
    return is_place or node.deprel in ("obl:unmarked", "obl:tmod")


def entities_near(head: Node) -> list[Node]:
    """The entities of a word's sentence, or of the nearest part of a very long one."""
    nearby = head.sentence[max(0, head.index - _WORDS_AROUND) : head.index + _WORDS_AROUND]
    return [node for node in nearby if is_entity(node)]


def dominating_phrases(head: Node) -> Iterator[Node]:
    """A6: the subjects and "according to" phrases of the clauses that govern an expression, the nearest first."""
    for clause in (head, *head.ancestors()):
        yield from (child for child in clause.kids("obl", "nmod") if child.marker() == "according to")
        # In `"It is fine," she said`, a parse may hang the speaker's verb from the quotation.
        for aside in clause.kids("parataxis"):
            if aside.upos == "VERB" and not aside.kid("obj", "ccomp", "xcomp") and not _is_above(aside, head):
                yield from aside.kids("nsubj")
        governor = clause.parent
        is_reported = clause.relation in _REPORTED or (clause.relation == "xcomp" and clause.upos != "VERB")
        if governor and is_reported and governor.upos in ("VERB", "ADJ") and (subject := governor.subject()):
            yield subject


def _is_above(node: Node, other: Node) -> bool:
    return node is other or node in other.ancestors()


def semantic_agents(expression: Sequence[Node]) -> Iterator[Node]:
    """A9: the ARG0 of each predicate in an expression."""
    for node in expression:
        agent = node.word.get("agent")
        if isinstance(agent, int) and 0 < agent <= len(node.sentence):
            yield node.sentence[agent - 1].antecedent()


def syntactic_agents(head: Node) -> Iterator[Node]:
    """A10: the subject of an expression, or the "by" phrase that stands for it in the passive."""
    if agent := head.kid("obl:agent") or (None if head.kid("aux:pass") else head.subject()):
        yield agent
