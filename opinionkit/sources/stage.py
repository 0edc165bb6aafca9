"""The stage behind op-sources (Deng and Wiebe 2016, section 5)."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from opinionkit.errors import ModelError
from opinionkit.files import MODELS, FilePath, read_text
from opinionkit.methods import SOURCE_METHODS
from opinionkit.opinions.lexicon import default_lexicon
from opinionkit.psl import infer, parse_rules
from opinionkit.records.markup import quotations
from opinionkit.records.model import Opinion, Record, Sentence, span, updated
from opinionkit.records.stage import Stage, check_choice, prepared_for, thread_map
from opinionkit.records.tree import Forest
from opinionkit.sources.atoms import NON_PARTICIPANT_ATOMS, PARTICIPANT_ATOMS, Holder, Question, database, question
from opinionkit.sources.crf import Crf, expression_features
from opinionkit.sources.model import SourceModel, read_rules
from opinionkit.sources.participant import ClassifyParticipant
from opinionkit.sources.phrases import written_source
from opinionkit.sources.pointer import Pointer, Pointing

_LEAST_SCORE = 0.001
_LEAST_SUPPORT = 0.01

Answer = list[tuple[Holder, dict[str, Any]]]
"""The holders of one opinion, each with the fields that explain it."""


@cache
def animate_nouns() -> frozenset[str]:
    return frozenset(line for line in read_text(MODELS / "animate.txt").split("\n") if not line.startswith("#"))


def lexicon_positions(sentence: Sentence) -> set[int]:
    return {i for first, after, _ in default_lexicon().matches(sentence["words"]) for i in range(first, after)}


class Sources(Stage):
    """Adds `source` to each opinion, and `participant` where that is absent."""

    tool = "op-sources"

    def __init__(
        self,
        method: str = SOURCE_METHODS[0],
        *,
        rules: FilePath | None = None,
        model: SourceModel | FilePath | None = None,
        classifier: FilePath | None = None,
        pointer: FilePath | None = None,
        threads: int | None = None,
    ) -> None:
        self._method = check_choice("method", method, SOURCE_METHODS)
        is_neural = method == "neural"
        learned = model if isinstance(model, SourceModel) else SourceModel.load(model)
        own_rules = learned.neural_rules if is_neural else learned.joint_rules
        if not (rules or own_rules):
            raise ModelError(f"{model}: this model was trained with --paper-only; use --method joint")
        self.program = read_rules(rules) if rules else parse_rules(own_rules.decode())
        self._holder_crf, self._expression_crf = Crf(learned.holder_crf), Crf(learned.expression_crf)
        self._classifier = ClassifyParticipant("encoder" if is_neural else "urae", model=classifier)
        self._pointer = Pointer(pointer) if is_neural else None
        self._shares_pointer = pointer is None
        self._threads = threads if is_neural else 1

    def prepare(self, record: Mapping[str, Any]) -> Record:
        # This method finds the opinions itself.
        return prepared_for("op-pair" if self._method == "auto-joint" else self.tool, record)

    def _with_found_expressions(self, record: Record) -> Record:
        forest, opinions = Forest(record), []
        for index, sentence in enumerate(forest.sentences):
            nodes = forest.tree(index)
            for words in self._expression_crf.expressions(expression_features(nodes, lexicon_positions(sentence))):
                opinions.append(span(record["text"], nodes[words[0]].start, nodes[words[-1]].end))
        return updated(record, opinions=opinions)

    def _read(self, record: Record) -> tuple[Forest, list[Opinion], Sequence[Pointing | None]]:
        text, forest, opinions = record["text"], Forest(record), record["opinions"]
        pointings = self._pointer(text, forest, opinions) if self._pointer else None
        if any("participant" not in opinion for opinion in opinions):
            classified = self._classifier.classified(
                text, forest, opinions, pointings if self._shares_pointer else None
            )
            opinions = [old if "participant" in old else new for old, new in zip(opinions, classified, strict=True)]
        return forest, opinions, pointings or [None] * len(opinions)

    def questions(self, records: Sequence[Record]) -> list[list[tuple[Opinion, Question]]]:
        """For each record, its classified opinions with their atoms."""
        return [
            [
                (opinion, question(opinion, forest, animate_nouns(), self._holder_crf, pointing))
                for opinion, pointing in zip(opinions, pointings, strict=True)
            ]
            for forest, opinions, pointings in thread_map(self._read, records, self._threads)
        ]

    def process(self, records: Sequence[Record]) -> list[Record]:
        if self._method == "auto-joint":
            records = [self._with_found_expressions(record) for record in records]
        by_record = self.questions(records)
        questions = [asked for pairs in by_record for _, asked in pairs]
        is_baseline = self._method in ("candidates", "typed", "pipeline")
        answers = map(self._baseline, questions) if is_baseline else self._inferred(questions)
        results = []
        for record, pairs in zip(records, by_record, strict=True):
            quoted = quotations(record["text"]) if pairs else []
            opinions = []
            for opinion, _ in pairs:
                sources = [
                    {**written_source(record["text"], holder, opinion, quoted), **why} for holder, why in next(answers)
                ]
                several = (
                    {"sources": sources} if self._method in ("candidates", "typed") or "sources" in opinion else {}
                )
                opinions.append(updated(opinion, source=sources[0] if sources else None, **several))
            results.append(record | {"opinions": opinions})
        return results

    def _baseline(self, asked: Question) -> Answer:
        is_participant = asked.participation > 0
        if self._method == "pipeline":
            holders = asked.proposed_by(["CRF"]) if is_participant else [None]
        elif self._method == "typed":
            holders = asked.proposed_by(PARTICIPANT_ATOMS if is_participant else NON_PARTICIPANT_ATOMS)
        else:
            holders = asked.proposed_by(PARTICIPANT_ATOMS + NON_PARTICIPANT_ATOMS)
        return [(holder, {"score": 1.0, "rules": list(asked.candidates.get(holder, ["Writer"]))}) for holder in holders]

    def _inferred(self, questions: Sequence[Question]) -> Iterator[Answer]:
        if not questions:
            return
        solution = infer(self.program, database(questions))
        if not solution.converged:
            warnings.warn(
                "PSL did not converge for some opinions; do the hard rules contradict each other?", stacklevel=2
            )
        scores, support = solution.values("Source").round(3).tolist(), solution.support("Source").tolist()
        first = 0
        for asked in questions:
            holders = list(asked.candidates)
            best = max(range(first, first + len(holders)), key=scores.__getitem__)
            rules = [
                rule.label
                for rule, amount in zip(self.program.rules, support[best], strict=True)
                if amount >= _LEAST_SUPPORT
            ]
            yield (
                [(holders[best - first], {"score": scores[best], "rules": rules})]
                if scores[best] >= _LEAST_SCORE
                else []
            )
            first += len(holders)
