"""The stage behind op-classify-participant (Deng and Wiebe 2016, section 4)."""

from collections.abc import Sequence
from dataclasses import fields

import numpy as np

from opinionkit.errors import ModelError
from opinionkit.files import FilePath
from opinionkit.methods import PARTICIPANT_METHODS
from opinionkit.records.model import Opinion, Record, updated
from opinionkit.records.stage import Stage, check_choice, thread_map
from opinionkit.records.tree import Forest
from opinionkit.sources.pointer import Pointer, Pointing
from opinionkit.sources.stored import load_arrays
from opinionkit.sources.urae import Autoencoder

AUTOENCODER_ARRAYS = [field.name for field in fields(Autoencoder)]


class ClassifyParticipant(Stage):
    """Adds `participant` and `participant_score`, the SVM's margin, to each opinion."""

    tool = "op-classify-participant"

    def __init__(
        self, method: str = PARTICIPANT_METHODS[0], *, model: FilePath | None = None, threads: int | None = None
    ) -> None:
        arrays = load_arrays(
            "participant", model, [check_choice("method", method, PARTICIPANT_METHODS), *AUTOENCODER_ARRAYS]
        )
        self._plane = arrays.pop(method)
        if not len(self._plane):
            raise ModelError(f"{model}: this model was trained with --paper-only; use --method urae")
        self._autoencoder = Autoencoder(**arrays)
        self._pointer = Pointer() if method == "encoder" else None
        self._threads = threads if self._pointer else 1

    def process(self, records: Sequence[Record]) -> list[Record]:
        def classify(record: Record) -> Record:
            return record | {"opinions": self.classified(record["text"], Forest(record), record["opinions"])}

        return thread_map(classify, records, self._threads)

    def classified(
        self, text: str, forest: Forest, opinions: Sequence[Opinion], pointings: Sequence[Pointing] | None = None
    ) -> list[Opinion]:
        """A caller that has already run the shipped pointer passes its `pointings`."""
        vectors = [self._autoencoder.embed(forest.nodes(opinion)) for opinion in opinions]
        if self._pointer:
            pointings = pointings or self._pointer(text, forest, opinions)
            vectors = [np.append(pointing.vector, vector) for pointing, vector in zip(pointings, vectors, strict=True)]
        scores = [round(float(vector @ self._plane[:-1] + self._plane[-1]), 4) for vector in vectors]
        return [
            updated(opinion, participant=score > 0, participant_score=score)
            for opinion, score in zip(opinions, scores, strict=True)
        ]
