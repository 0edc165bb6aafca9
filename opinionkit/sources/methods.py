"""The methods of op-sources, one class each: how it reads a record's opinions, and chooses their holders."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from opinionkit.files import FilePath
from opinionkit.psl import infer, parse_rules
from opinionkit.records.model import Opinion, Record, span, updated
from opinionkit.records.tree import Forest
from opinionkit.sources.atoms import (
    NON_PARTICIPANT_ATOMS,
    PARTICIPANT_ATOMS,
    Question,
    add_pointer_atoms,
    add_quotation_atoms,
    database,
    paper_question,
)
from opinionkit.sources.candidates import Candidate
from opinionkit.sources.crf import Crf, expression_features
from opinionkit.sources.document import Document
from opinionkit.sources.model import SourceModel, SpeakerModel, read_rules
from opinionkit.sources.participant import ClassifyParticipant
from opinionkit.sources.pointer import Pointer, Pointing

_LEAST_SCORE = 0.001
_LEAST_SUPPORT = 0.01


@dataclass(frozen=True)
class Settings:
    """The models, and the user's files that replace parts of them."""

    model: SourceModel
    speakers: SpeakerModel
    rules: FilePath | None = None
    classifier: FilePath | None = None
    pointer: FilePath | None = None


class Holder(NamedTuple):
    """A candidate that a method has chosen, with its score and the rules or atoms that support it."""

    head: Candidate
    score: float
    rules: list[str]


@dataclass
class ClassifiedRecord:
    """One record's opinions, each with `participant`, and the pointer's answers if the method uses it."""

    document: Document
    opinions: list[Opinion]
    pointings: Sequence[Pointing] = ()


class SourceMethod(ABC):
    """What every method does: classify each opinion, and collect the paper's atoms for it."""

    finds_opinions = False
    """True when `with_opinions` replaces a record's opinions."""
    lists_sources = False
    """True when an opinion may get several holders."""
    uses_encoder = False

    def __init__(self, settings: Settings) -> None:
        self._speakers = settings.speakers
        self._holder_crf = Crf(settings.model.holder_crf)
        self._classifier = ClassifyParticipant("encoder" if self.uses_encoder else "urae", model=settings.classifier)

    def with_opinions(self, record: Record) -> Record:
        """The record with the opinions whose holders are wanted."""
        return record

    def read(self, record: Record) -> ClassifiedRecord:
        """The slow part of the work on a record. Several threads may run it at once."""
        document = Document(record, self._speakers.ranker)
        return ClassifiedRecord(document, self._classified(document, record["opinions"]))

    def _classified(
        self, document: Document, opinions: list[Opinion], pointings: Sequence[Pointing] = ()
    ) -> list[Opinion]:
        if all("participant" in opinion for opinion in opinions):
            return opinions
        classified = self._classifier.classified(document.text, document.forest, opinions, pointings)
        return [old if "participant" in old else new for old, new in zip(opinions, classified, strict=True)]

    def questions(self, reading: ClassifiedRecord) -> list[Question]:
        """The atoms of each opinion."""
        return [paper_question(opinion, reading.document.forest, self._holder_crf) for opinion in reading.opinions]

    @abstractmethod
    def holders(self, questions: Sequence[Question]) -> Iterator[list[Holder]]:
        """The holders of each opinion, the best first."""


class AllCandidates(SourceMethod):
    """The paper's first baseline: every candidate."""

    lists_sources = True

    def chosen(self, question: Question) -> list[Candidate]:
        """The candidates that this baseline answers with."""
        return question.proposed_by(PARTICIPANT_ATOMS + NON_PARTICIPANT_ATOMS)

    def holders(self, questions: Sequence[Question]) -> Iterator[list[Holder]]:
        for question in questions:
            yield [Holder(each, 1.0, list(question.candidates.get(each, ["Writer"]))) for each in self.chosen(question)]


class TypedCandidates(AllCandidates):
    """The paper's second baseline: the candidates that suit the opinion's type."""

    def chosen(self, question: Question) -> list[Candidate]:
        return question.proposed_by(PARTICIPANT_ATOMS if question.participation > 0 else NON_PARTICIPANT_ATOMS)


class Pipeline(AllCandidates):
    """The paper's third baseline: the CRF's choice for a participant opinion, and otherwise the writer."""

    lists_sources = False

    def chosen(self, question: Question) -> list[Candidate]:
        return question.proposed_by(["CRF"]) if question.participation > 0 else [None]


class Joint(SourceMethod):
    """The paper's model: the candidate to which PSL gives the highest `Source`."""

    def __init__(self, settings: Settings) -> None:
        self.program = read_rules(settings.rules) if settings.rules else parse_rules(self._rules(settings).decode())
        super().__init__(settings)

    def _rules(self, settings: Settings) -> bytes:
        return settings.model.joint_rules

    def holders(self, questions: Sequence[Question]) -> Iterator[list[Holder]]:
        if not questions:
            return
        solution = infer(self.program, database(questions))
        if not solution.converged:
            warnings.warn(
                "PSL did not converge for some opinions; do the hard rules contradict each other?", stacklevel=2
            )
        scores, support = solution.values("Source").round(3).tolist(), solution.support("Source").tolist()
        labels, first = [rule.label for rule in self.program.rules], 0
        for question in questions:
            candidates = list(question.candidates)
            best = max(range(first, first + len(candidates)), key=scores.__getitem__)
            rules = [label for label, amount in zip(labels, support[best], strict=True) if amount >= _LEAST_SUPPORT]
            yield [Holder(candidates[best - first], scores[best], rules)] if scores[best] >= _LEAST_SCORE else []
            first += len(candidates)


class AutoJoint(Joint):
    """The paper's model on the expressions that a CRF finds."""

    finds_opinions = True

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._expression_crf = Crf(settings.model.expression_crf)

    def with_opinions(self, record: Record) -> Record:
        forest, opinions = Forest(record), []
        for index in range(len(forest.sentences)):
            nodes = forest.tree(index)
            for words in self._expression_crf.expressions(expression_features(nodes)):
                opinions.append(span(record["text"], nodes[words[0]].start, nodes[words[-1]].end))
        return updated(record, opinions=opinions)


class JointWithPointer(Joint):
    """The paper's model with the pointer's atoms. op-train sources fits the weights of this much of the default."""

    uses_encoder = True
    _is_quick = False

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        # The quick pointer imitates the shipped one, and gives no vector for a user's own classifier.
        self._pointer = Pointer(
            settings.pointer, quick=self._is_quick and not (settings.pointer or settings.classifier)
        )
        self._shares_pointer = settings.pointer is None

    def _rules(self, settings: Settings) -> bytes:
        return settings.model.neural_rules

    def read(self, record: Record) -> ClassifiedRecord:
        document = Document(record, self._speakers.ranker)
        pointings = self._pointer(document.text, document.forest, record["opinions"])
        opinions = self._classified(document, record["opinions"], pointings if self._shares_pointer else ())
        return ClassifiedRecord(document, opinions, pointings)

    def questions(self, reading: ClassifiedRecord) -> list[Question]:
        questions = super().questions(reading)
        for question, pointing in zip(questions, reading.pointings, strict=True):
            add_pointer_atoms(question, pointing)
        return questions


class Neural(JointWithPointer):
    """The default, which also has the atoms and rules of quotations and their speakers."""

    _is_quick = True

    def _rules(self, settings: Settings) -> bytes:
        return super()._rules(settings) + settings.speakers.rules

    def questions(self, reading: ClassifiedRecord) -> list[Question]:
        questions = super().questions(reading)
        for opinion, question in zip(reading.opinions, questions, strict=True):
            if speech := reading.document.speech_at(opinion["start"]):
                add_quotation_atoms(question, speech)
        return questions


METHODS: dict[str, type[SourceMethod]] = {
    "neural": Neural,
    "joint": Joint,
    "auto-joint": AutoJoint,
    "candidates": AllCandidates,
    "typed": TypedCandidates,
    "pipeline": Pipeline,
}
