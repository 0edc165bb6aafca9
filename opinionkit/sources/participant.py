"""The stage behind op-classify-participant (Deng and Wiebe 2016, section 4)."""

from collections.abc import Sequence
from dataclasses import fields
from itertools import zip_longest

import numpy as np

from opinionkit.errors import ModelError
from opinionkit.files import FilePath
from opinionkit.methods import PARTICIPANT_METHODS
from opinionkit.neural.network import Floats
from opinionkit.provenance import shipped_fingerprint, signature
from opinionkit.records.model import Opinion, Record, updated
from opinionkit.records.stage import Stage, check_choice, thread_map
from opinionkit.records.tree import Forest
from opinionkit.sources.candidates import dominating_phrases, semantic_agents
from opinionkit.sources.pointer import Pointer, Pointing
from opinionkit.sources.stored import load_arrays
from opinionkit.sources.urae import Autoencoder

AUTOENCODER_ARRAYS = [field.name for field in fields(Autoencoder)]


def _migrated(plane: Floats) -> Floats:
    """An SVM of release 1.0.0 weighed the vectors of that release's pointer. A linear map gives them from today's."""
    stored = load_arrays("pointer-map", None, ["weight", "bias"])
    width = len(stored["bias"])
    migrated = np.append(plane[:width] @ stored["weight"], plane[width:])
    migrated[-1] += plane[:width] @ stored["bias"]
    return migrated


class ClassifyParticipant(Stage):
    """Adds `participant` and `participant_score`, which is above zero for a participant opinion."""

    tool = "op-classify-participant"

    def __init__(
        self, method: str = PARTICIPANT_METHODS[0], *, model: FilePath | None = None, threads: int | None = None
    ) -> None:
        check_choice("method", method, PARTICIPANT_METHODS)
        arrays = load_arrays("participant", model, [method, *AUTOENCODER_ARRAYS], optional=["pointer"])
        self._plane, fitted_with = arrays.pop(method), arrays.pop("pointer", None)
        if not len(self._plane):
            raise ModelError(f"{model}: this model was trained with --paper-only; use --method urae")
        self._autoencoder = Autoencoder(**arrays)
        self._pointer = Pointer(quick=model is None) if method == "encoder" else None
        self._threads = threads if self._pointer else 1
        if self._pointer and fitted_with is None:
            self._plane = _migrated(self._plane)
        elif self._pointer and str(fitted_with) != shipped_fingerprint("pointer"):
            raise ModelError(f"{model or 'participant.npz'}: it was fitted with another pointer; train it again")
        models = {"participant": model} | ({"pointer": None} if self._pointer else {})
        self.signature = signature(method, models | ({"quick-pointer": None} if self._pointer and not model else {}))

    def process(self, records: Sequence[Record]) -> list[Record]:
        def classify(record: Record) -> Record:
            return record | {"opinions": self.classified(record["text"], Forest(record), record["opinions"])}

        return thread_map(classify, records, self._threads)

    def classified(
        self, text: str, forest: Forest, opinions: Sequence[Opinion], pointings: Sequence[Pointing] = ()
    ) -> list[Opinion]:
        """The opinions with both fields. A caller that has already run the shipped pointer passes its `pointings`."""
        if self._pointer:
            pointings = pointings or self._pointer(text, forest, opinions)
        scores = [self._score(forest, opinion, pointing) for opinion, pointing in zip_longest(opinions, pointings)]
        return [
            updated(opinion, participant=score > 0, participant_score=score)
            for opinion, score in zip(opinions, scores, strict=True)
        ]

    def _score(self, forest: Forest, opinion: Opinion, pointing: Pointing | None) -> float:
        if pointing and pointing.vector is None:
            return _score_by_holder(forest, opinion, pointing)
        vector = self._autoencoder.embed(forest.nodes(opinion))
        if pointing and pointing.vector is not None:
            vector = np.append(pointing.vector, vector)
        return round(float(vector @ self._plane[:-1] + self._plane[-1]), 4)


def _score_by_holder(forest: Forest, opinion: Opinion, pointing: Pointing) -> float:
    """From -1 to 1, by the rule that labels the SVM's examples: the writer and a governing speaker take no part."""
    head = forest.head(opinion)
    speakers = set(dominating_phrases(head) if head else ()) - set(semantic_agents(forest.nodes(opinion)))
    votes = (-share if not holder or holder in speakers else share for holder, share in pointing.holders.items())
    return round(sum(votes), 4)
