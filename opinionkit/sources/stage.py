"""The stage behind op-sources (Deng and Wiebe 2016, section 5)."""

from collections.abc import Mapping, Sequence
from typing import Any

from opinionkit.errors import ModelError
from opinionkit.files import FilePath
from opinionkit.methods import SOURCE_METHODS
from opinionkit.provenance import signature
from opinionkit.records.model import Opinion, Record, updated
from opinionkit.records.stage import Stage, check_choice, prepared_for, thread_map
from opinionkit.sources.document import Document
from opinionkit.sources.methods import METHODS, Holder, Settings
from opinionkit.sources.model import SourceModel, SpeakerModel
from opinionkit.sources.phrases import named_target, written_source


class Sources(Stage):
    """Adds `source` to each opinion, `participant` where that is absent, and `name` to people and organisations."""

    tool = "op-sources"

    def __init__(
        self,
        method: str = SOURCE_METHODS[0],
        *,
        rules: FilePath | None = None,
        model: FilePath | None = None,
        classifier: FilePath | None = None,
        pointer: FilePath | None = None,
        speakers: FilePath | None = None,
        threads: int | None = None,
    ) -> None:
        chosen = METHODS[check_choice("method", method, SOURCE_METHODS)]
        settings = Settings(SourceModel.load(model), SpeakerModel.load(speakers), rules, classifier, pointer)
        if chosen.uses_encoder and not (rules or settings.model.neural_rules):
            raise ModelError(f"{model}: this model was trained with --paper-only; use --method joint")
        self._method = chosen(settings)
        self._threads = threads if chosen.uses_encoder else 1
        models = {"sources": model, "speakers": speakers, "participant": classifier}
        models |= {"pointer": pointer} if chosen.uses_encoder else {}
        models |= {"quick-pointer": None} if chosen.uses_encoder and not (pointer or classifier) else {}
        self.signature = signature(method, models)

    def prepare(self, record: Mapping[str, Any]) -> Record:
        return prepared_for("op-pair" if self._method.finds_opinions else self.tool, record)

    def process(self, records: Sequence[Record]) -> list[Record]:
        records = [self._method.with_opinions(record) for record in records]
        readings = thread_map(self._method.read, records, self._threads)
        holders = self._method.holders([each for reading in readings for each in self._method.questions(reading)])
        return [
            record | {"opinions": [self._answered(reading.document, each, next(holders)) for each in reading.opinions]}
            for record, reading in zip(records, readings, strict=True)
        ]

    def _answered(self, document: Document, opinion: Opinion, holders: list[Holder]) -> Opinion:
        sources = [
            {**written_source(document, holder.head, opinion), "score": holder.score, "rules": holder.rules}
            for holder in holders
        ]
        several = {"sources": sources} if self._method.lists_sources or "sources" in opinion else {}
        opinion = updated(opinion, source=sources[0] if sources else None, **several)
        if "targets" in opinion:
            opinion["targets"] = [named_target(document, target) for target in opinion["targets"]]
        return opinion
