"""The atoms of each opinion, and the PSL database that holds them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from opinionkit.psl import Database
from opinionkit.records.model import Opinion
from opinionkit.records.tree import Forest, Node
from opinionkit.sources.candidates import (
    Candidate,
    dominating_phrases,
    entities_near,
    is_entity,
    is_voice,
    semantic_agents,
    syntactic_agents,
)
from opinionkit.sources.crf import Crf, holder_features
from opinionkit.sources.document import Speech
from opinionkit.sources.pointer import Pointing

NON_PARTICIPANT_ATOMS = ("NonParticipantNP", "Writer")
PARTICIPANT_ATOMS = ("CRF", "SemanticAgent", "SyntacticAgent")
ARITIES = dict.fromkeys(
    ("Opinion", "NPW", "ParticipantOpinion", "NonParticipantOpinion", "Attributed", "SpeakersOwn"), 1
) | dict.fromkeys(("Source", "Pointer", *NON_PARTICIPANT_ATOMS, *PARTICIPANT_ATOMS, "Speaker", "Voice", "Outside"), 2)
_MOST_PROPOSALS = 8


@dataclass
class Question:
    """What is known about who holds one opinion."""

    participation: float
    """The classifier's score: above zero for a participant opinion."""
    candidates: dict[Candidate, dict[str, float]] = field(default_factory=lambda: defaultdict(dict))
    """The truth of the atoms about each candidate."""
    facts: dict[str, float] = field(default_factory=dict)
    """The truth of the atoms about the opinion alone."""

    def proposed_by(self, atoms: Iterable[str]) -> list[Candidate]:
        """The candidates that have any of these atoms, in the atoms' order."""
        return list({candidate: None for atom in atoms for candidate, its in self.candidates.items() if atom in its})


def _participation(opinion: Opinion) -> float:
    """The stored score, unless someone has since set `participant` against it."""
    sign = 1 if opinion["participant"] else -1
    score = opinion.get("participant_score", sign)
    return max(-1, min(1, score)) if score * sign > 0 else sign


def paper_question(opinion: Opinion, forest: Forest, crf: Crf) -> Question:
    """The atoms A4 to A10 of Deng and Wiebe (2016) for an opinion that has been classified."""
    question = Question(_participation(opinion))
    proposals: dict[str, Iterable[Node]] = {}
    if head := forest.head(opinion):
        expression, entities = forest.nodes(opinion), entities_near(head)
        chosen = crf.likeliest_holder(holder_features(expression, head, entities))
        proposals = {
            "NonParticipantNP": dominating_phrases(head),
            "CRF": [] if chosen is None else [entities[chosen]],
            "SemanticAgent": semantic_agents(expression),
            "SyntacticAgent": syntactic_agents(head),
        }
    for atom, nodes in proposals.items():
        for node in islice(nodes, _MOST_PROPOSALS):
            if is_entity(node):
                question.candidates[node][atom] = 1
    if not question.proposed_by(["NonParticipantNP"]):
        question.candidates[None]["Writer"] = 1
    return question


def add_pointer_atoms(question: Question, pointing: Pointing) -> None:
    """Adds `Pointer`, the pointer's probability for each word that it favours."""
    for candidate, probability in pointing.holders.items():
        question.candidates[candidate]["Pointer"] = min(probability, 1)


def add_quotation_atoms(question: Question, speech: Speech) -> None:
    """Adds the atoms of `quotations.psl` for an opinion inside a direct quotation. It needs the pointer's."""
    for speaker, probability in speech.speakers.items():
        if speaker:
            question.candidates[speaker]["Speaker"] = probability
    # "We" says more than the speaker's name does, and gets that name anyway.
    keeps_we = speech.speaker is not None and speech.speaker.upos == "PROPN"
    of_others = 0.0
    for candidate, atoms in question.candidates.items():
        is_inside = not candidate or (speech.holds(candidate) and candidate not in speech.speakers)
        if not candidate or (is_inside and is_voice(candidate) and not (keeps_we and candidate.form == "we")):
            atoms["Voice"] = 1
        elif not is_inside and speech.mark:
            atoms["Outside"] = 1
        else:
            of_others += atoms.get("Pointer", 0)
    # Whoever wrote a whole quotation, it was not the record's writer.
    if speech.mark and None in question.candidates:
        question.candidates[speech.mark] = question.candidates.pop(None)
    question.facts = {"Attributed": 1 - speech.speakers.get(None, 0), "SpeakersOwn": max(0, 1 - of_others)}


def database(questions: Sequence[Question]) -> Database:
    """The PSL database of some questions. `Source` has a target for each candidate, in order."""
    rows: dict[str, list[tuple[int, ...]]] = defaultdict(list)
    values: dict[str, list[float]] = defaultdict(list)
    targets: list[tuple[int, int]] = []

    def observe(atoms: dict[str, float], row: tuple[int, ...]) -> None:
        for atom, value in atoms.items():
            rows[atom].append(row)
            values[atom].append(value)

    for number, question in enumerate(questions):
        kind = "ParticipantOpinion" if question.participation > 0 else "NonParticipantOpinion"
        observe({"Opinion": 1, kind: abs(question.participation), **question.facts}, (number,))
        for atoms in question.candidates.values():
            targets.append((number, len(questions) + len(targets)))
            observe({"NPW": 1}, targets[-1][1:])
            observe(atoms, targets[-1])
    filled = Database()
    for atom in rows:
        filled.observe(atom, np.array(rows[atom]), values[atom])
    filled.target("Source", np.array(targets))
    return filled
