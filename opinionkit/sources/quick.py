"""The quick pointer: a ranker that imitates the pointer from the parse alone, and answers only when it is sure."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from opinionkit.opinions.animacy import animate_nouns
from opinionkit.records.model import Opinion, Regions
from opinionkit.records.tree import NOMINAL, Forest, Node
from opinionkit.sources.candidates import (
    Candidate,
    Probabilities,
    dominating_phrases,
    is_entity,
    is_place_or_time,
    is_voice,
    semantic_agents,
    syntactic_agents,
    target_heads,
)
from opinionkit.sources.names.words import SPEECH_VERBS
from opinionkit.sources.quotations import speech_regions
from opinionkit.sources.ranker import RANKER_ARRAYS, Features, Ranker
from opinionkit.sources.stored import load_arrays
from opinionkit.syntax.pronouns import FIRST_PERSON

_WORDS_AROUND = 60
_LONGEST_PATH = 5
_LEAST_PROBABILITY = 0.02
_LEAST_CERTAINTY = 0.75
# Inside a quotation the pointer, and so the ranker, often takes a person who is spoken of for the judge.
_THIRD_PARTY_ODDS = 0.15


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


def _could_hold(node: Node, head: Node) -> bool:
    if node.relation in ("compound", "amod"):
        # As in "the US stance".
        return node.parent is head and is_entity(node)
    if node.deprel == "nmod:desc" or node.antecedent() is not node or is_place_or_time(node):
        return False
    return is_entity(node) or (node.upos in NOMINAL and (node.relation == "nsubj" or node.marker() == "according to"))


def quick_features(opinion: Opinion, head: Node, forest: Forest, quoted: Regions) -> tuple[list[Candidate], Features]:
    """The words of its sentence that could hold an opinion, then the writer, and the features of each."""
    expression, targets = forest.nodes(opinion), target_heads(opinion, forest)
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
    nodes = [node for node in nearby if _could_hold(node, head) and node not in targets]
    is_quoted, word = quoted.hold(head.start), f"{head.lemma},{head.upos}"
    governor = head.parent.lemma if head.parent else ""
    # Where the target stands says much: the subject of a verb whose object is judged is likely the judge.
    aim = sorted({roles.get(node) or node.relation for node in targets}) if "targets" in opinion else None
    rivals = sorted(roles[node] for node in nodes if node in roles and _kind(node) != "thing")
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
                f"role,aim={role},{aim},{head.upos},{is_person}",
                f"role,rivals={role},{rivals},{is_person}",
                f"role,governor={role},{head.relation},{governor}",
                f"role,word={role},{word}",
                f"role,tag={role},{head.upos},{head.deprel},{is_person}",
                f"offset={offset > 0},{min(abs(offset), 40).bit_length()},{speaks}",
            ]
        )
    root = above[-1] if above else head
    writer = [
        f"writer,aim={aim},{head.upos}",
        f"writer,word={word}",
        f"writer,tag={head.upos},{head.deprel},{is_quoted}",
        f"writer,governor={head.relation},{governor}",
        f"writer,root={root.lemma},{root is head}",
        f"writer,roles={rivals},{is_quoted}",
        f"writer,speakers={sorted(speakers)},{is_quoted}",
        f"writer,words={min(len(expression), 4)},{head.upos}",
        *(f"writer,has={node.lemma}" for node in expression[:6]),
        *(f"writer,kid={head.upos},{kid.deprel}" for kid in head.children[:8]),
    ]
    return [*nodes, None], [*rows, writer]


class Guess(NamedTuple):
    """The quick pointer's answer for the expression with this head."""

    head: Node
    holders: Probabilities
    is_sure: bool


def _normalized(weights: Probabilities) -> Probabilities:
    total = sum(weights.values())
    return {node: weight / total for node, weight in weights.items()}


def _guess(ranker: Ranker, opinion: Opinion, head: Node, forest: Forest, speech: Regions) -> Guess:
    candidates, features = quick_features(opinion, head, forest, speech)
    holders = dict(zip(candidates, ranker.probabilities(features), strict=True))
    is_speakers = False
    if speech.hold(head.start):
        others = {node for node in candidates if node and speech.hold(node.start) and not is_voice(node)}
        holders = _normalized(holders | {node: holders[node] * _THIRD_PARTY_ODDS for node in others})
        # Everyone but a third party comes to the same answer, the speaker.
        is_speakers = sum(holders[node] for node in others) < 0.5
    likely = {node: share for node, share in holders.items() if share >= _LEAST_PROBABILITY}
    return Guess(head, likely, is_speakers or max(holders.values()) >= _LEAST_CERTAINTY)


def quick_guesses(ranker: Ranker, text: str, forest: Forest, opinions: Sequence[Opinion]) -> dict[int, Guess]:
    """A guess for each opinion that has `targets`, as those from op-pair do, by the opinion's index.

    A bare span is left to the pointer, which learned from such spans and is clearly better on them.
    """
    speech = speech_regions(text if opinions else "")
    return {
        i: _guess(ranker, opinion, head, forest, speech)
        for i, opinion in enumerate(opinions)
        if "targets" in opinion and (head := forest.head(opinion))
    }
