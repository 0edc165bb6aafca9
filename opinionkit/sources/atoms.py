"""The atoms A1 to A10 of each opinion, and the PSL database that holds them."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from opinionkit.psl import Database
from opinionkit.records.model import Opinion
from opinionkit.records.tree import Forest, Node
from opinionkit.sources.candidates import dominating_phrases, is_entity, semantic_agents, syntactic_agents
from opinionkit.sources.crf import Crf, holder_features
from opinionkit.sources.pointer import Pointing

NON_PARTICIPANT_ATOMS = ("NonParticipantNP", "Writer")
PARTICIPANT_ATOMS = ("CRF", "SemanticAgent", "SyntacticAgent")
ARITIES = dict.fromkeys(("Opinion", "NPW", "ParticipantOpinion", "NonParticipantOpinion"), 1) | dict.fromkeys(
    ("Source", "Pointer", *NON_PARTICIPANT_ATOMS, *PARTICIPANT_ATOMS), 2
)
_WORDS_AROUND = 80

Holder = Node | None
"""The head of a phrase, or None for the writer."""


@dataclass
class Question:
    """One opinion's candidates, each with the atoms that propose it."""

    participation: float
    """The classifier's score: above zero for a participant opinion."""
    candidates: dict[Holder, dict[str, float]] = field(default_factory=lambda: defaultdict(dict))

    def proposed_by(self, atoms: Iterable[str]) -> list[Holder]:
        return list({holder: None for atom in atoms for holder, its in self.candidates.items() if atom in its})


def entities_near(head: Node, animate: Container[str]) -> list[Node]:
    nearby = head.sentence[max(0, head.index - _WORDS_AROUND) : head.index + _WORDS_AROUND]
    return [node for node in nearby if is_entity(node, animate)]


def _participation(opinion: Opinion) -> float:
    """The stored score, unless someone has since set `participant` against it."""
    sign = 1 if opinion["participant"] else -1
    score = opinion.get("participant_score", sign)
    return max(-1, min(1, score)) if score * sign > 0 else sign


def question(
    opinion: Opinion, forest: Forest, animate: Container[str], crf: Crf, pointing: Pointing | None
) -> Question:
    asked = Question(_participation(opinion))
    proposals: dict[str, Iterable[Node]] = {}
    if head := forest.head(opinion):
        expression, entities = forest.nodes(opinion), entities_near(head, animate)
        chosen = crf.likeliest_holder(holder_features(expression, head, entities, animate))
        proposals = {
            "NonParticipantNP": dominating_phrases(head),
            "CRF": [] if chosen is None else [entities[chosen]],
            "SemanticAgent": semantic_agents(expression),
            "SyntacticAgent": syntactic_agents(head),
        }
    for atom, nodes in proposals.items():
        for node in islice(nodes, 8):
            if is_entity(node, animate):
                asked.candidates[node][atom] = 1
    if not asked.proposed_by(["NonParticipantNP"]):
        asked.candidates[None]["Writer"] = 1
    for holder, chance in pointing.holders.items() if pointing else ():
        asked.candidates[holder]["Pointer"] = min(chance, 1)
    return asked


def database(questions: Sequence[Question]) -> Database:
    """`Source` has a target for each candidate, in order. Opinions share no constants, so none affects another."""
    rows: dict[str, list[tuple[int, ...]]] = defaultdict(list)
    values: dict[str, list[float]] = defaultdict(list)
    targets: list[tuple[int, int]] = []

    def observe(atom: str, row: tuple[int, ...], value: float) -> None:
        rows[atom].append(row)
        values[atom].append(value)

    for number, asked in enumerate(questions):
        observe("Opinion", (number,), 1)
        observe(
            "ParticipantOpinion" if asked.participation > 0 else "NonParticipantOpinion",
            (number,),
            abs(asked.participation),
        )
        for atoms in asked.candidates.values():
            targets.append((number, len(questions) + len(targets)))
            observe("NPW", targets[-1][1:], 1)
            for atom, value in atoms.items():
                observe(atom, targets[-1], value)
    filled = Database()
    for atom in rows:
        filled.observe(atom, np.array(rows[atom]), values[atom])
    filled.target("Source", np.array(targets))
    return filled
