"""The quick pointer: a ranker that imitates the pointer from the parse alone, and answers only when it is sure."""

from collections.abc import Sequence
from functools import cache

from opinionkit.records.model import Regions
from opinionkit.records.tree import NOMINAL, Node
from opinionkit.sources.candidates import Candidate, dominating_phrases, is_entity, semantic_agents, syntactic_agents
from opinionkit.sources.names.words import SPEECH_VERBS, animate_nouns
from opinionkit.sources.ranker import RANKER_ARRAYS, Features, Ranker
from opinionkit.sources.stored import load_arrays
from opinionkit.syntax.pronouns import FIRST_PERSON, SECOND_PERSON

_WORDS_AROUND = 60
_LONGEST_PATH = 5


@cache
def shipped_ranker() -> Ranker:
    """The weights from `op-train quick-pointer`."""
    return Ranker.from_arrays(load_arrays("quick-pointer", None, RANKER_ARRAYS))


def _kind(node: Node) -> str:
    if node.upos == "PRON":
        return (
            "I"
            if node.form in FIRST_PERSON
            else "he"
            if node.lemma in ("he", "she", "they", "his", "her")
            else node.lemma
        )
    if node.upos == "PROPN":
        return node.word.get("entity", "name")
    return "animate" if node.lemma in animate_nouns() else "thing"


def _could_hold(node: Node) -> bool:
    if node.relation in ("compound", "amod") or node.deprel == "nmod:desc" or node.antecedent() is not node:
        return False
    return is_entity(node) or (node.upos in NOMINAL and (node.relation == "nsubj" or node.marker() == "according to"))


def quick_features(expression: Sequence[Node], head: Node, quoted: Regions) -> tuple[list[Candidate], Features]:
    """The words of its sentence that could hold an opinion, then the writer, and the features of each."""
    above = list(head.ancestors())
    roles: dict[Node, str] = {}
    for letter, nodes in (
        ("D", list(dominating_phrases(head))[:1]),
        ("d", list(dominating_phrases(head))[1:4]),
        ("A", semantic_agents(expression)),
        ("S", syntactic_agents(head)),
        ("a", semantic_agents(above[:1])),
    ):
        for node in dict.fromkeys(nodes):
            roles[node] = roles.get(node, "") + letter
    nearby = head.sentence[max(0, head.index - _WORDS_AROUND) : head.index + _WORDS_AROUND]
    nodes = [node for node in nearby if _could_hold(node)]
    is_quoted, word = quoted.hold(head.start), f"{head.lemma},{head.upos}"
    governor = head.parent.lemma if head.parent else ""
    rows, speakers = [], set()
    for node in nodes:
        route = head.route_to(node)
        up, down = ("<".join(route.up), ">".join(route.down)) if route else ("", "apart")
        meeting = route.meeting.lemma if route else ""
        path = f"{up}|{down}" if route and len(route.up) + len(route.down) <= _LONGEST_PATH else "far"
        role, kind, quotes = roles.get(node, ""), _kind(node), f"{is_quoted},{quoted.hold(node.start)}"
        is_person = kind not in ("thing", "it", "this", "that")
        verb = node.parent.lemma if node.parent else ""
        speaks = node.relation == "nsubj" and verb in SPEECH_VERBS
        if speaks:
            speakers.add(down if route and len(route.down) < 3 else "far")
        offset = node.index - head.index
        rows.append(
            [
                f"path={path}",
                f"path,tag={path},{head.upos},{is_person}",
                f"path,word={path},{word}",
                f"path,meeting={path},{meeting}",
                f"down,meeting={down},{meeting}",
                f"down,arrival={down},{route and route.up[-1:]},{speaks},{is_person}",
                f"down,quotes={down},{quotes},{speaks}",
                f"lemma={node.lemma if node.upos != 'PROPN' else kind}",
                f"marker={node.deprel},{node.marker()},{is_person}",
                f"verb={node.deprel},{verb}",
                f"role,kind={role},{kind},{quotes}",
                f"role,word={role},{word}",
                f"role,tag={role},{head.upos},{head.deprel},{is_person}",
                f"offset={offset > 0},{min(abs(offset), 40).bit_length()},{speaks}",
            ]
        )
    root = above[-1] if above else head
    writer = [
        f"writer,word={word}",
        f"writer,tag={head.upos},{head.deprel},{is_quoted}",
        f"writer,governor={head.relation},{governor}",
        f"writer,root={root.lemma},{root is head}",
        f"writer,roles={sorted(roles.get(node, '') for node in nodes if node in roles)},{is_quoted}",
        f"writer,speakers={sorted(speakers)},{is_quoted}",
        f"writer,words={min(len(expression), 4)},{head.upos}",
        *(f"writer,has={node.lemma}" for node in expression[:6]),
        *(f"writer,kid={head.upos},{kid.deprel}" for kid in head.children[:8]),
    ]
    return [*nodes, None], [*rows, writer]


def certainty(holders: dict[Candidate, float], head: Node, quoted: Regions) -> float:
    """The probability of the likeliest holder. In a quotation, all who would stand for its speaker count as one."""
    speakers = sum(
        probability
        for node, probability in (holders.items() if quoted.hold(head.start) else ())
        if not node or not quoted.hold(node.start) or node.form in FIRST_PERSON or node.form in SECOND_PERSON
    )
    return max(speakers, *holders.values())
