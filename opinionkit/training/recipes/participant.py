"""The recipe for the participant classifier (Deng and Wiebe 2016, section 4.2)."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np

from opinionkit.errors import InputError, RecordError
from opinionkit.files import FilePath
from opinionkit.neural.network import Floats
from opinionkit.records.model import Opinion, Record, all_sources, is_within
from opinionkit.records.stage import thread_map
from opinionkit.records.tree import Forest, Node
from opinionkit.records.validation import checked, gold
from opinionkit.sources.candidates import dominating_phrases, semantic_agents
from opinionkit.sources.pointer import Pointer
from opinionkit.sources.stored import save_arrays
from opinionkit.training.corpora.files import records_fingerprint
from opinionkit.training.recipes.autoencoder import train_autoencoder
from opinionkit.training.recipes.transduction import plain_svm, transductive_svm


def with_gold_sources(record: Mapping[str, Any]) -> Record:
    """A parsed record whose `opinions` are the gold ones."""
    opinions = gold(checked(record, needs=("sentences",)), "opinions")
    if not all(map(all_sources, opinions)):
        raise RecordError('a gold opinion has no "source"')
    return cast(Record, {**record, "opinions": opinions})


def heuristic_sign(opinion: Opinion, expression: Sequence[Node]) -> int:
    """-1 when the writer is the source, 1 when the source is the ARG0 of the expression, and 0 for unknown."""
    if "participant" in opinion:
        return 1 if opinion["participant"] else -1
    if is_within(None, all_sources(opinion)):
        return -1
    return int(any(is_within(agent.word, all_sources(opinion)) for agent in semantic_agents(expression)))


def _is_speakers(opinion: Opinion, forest: Forest) -> bool:
    head = forest.head(opinion)
    return bool(head and any(is_within(speaker.word, all_sources(opinion)) for speaker in dominating_phrases(head)))


def expression_vectors(pointer: Pointer, records: Sequence[Record]) -> Floats:
    """A pointer's vector for each opinion of some parsed records."""
    pointings = thread_map(lambda record: pointer(record["text"], Forest(record), record["opinions"]), records, None)
    return np.stack([each.vector for found in pointings for each in found if each.vector is not None])


def train_participant(records: Sequence[Record], output: FilePath, seed: int, paper_only: bool) -> None:
    """Writes the autoencoder and the three SVMs. With `paper_only`, the one that needs the pointer is left out."""
    forests = [Forest(record) for record in records]
    pairs = [
        (opinion, forest.nodes(opinion))
        for record, forest in zip(records, forests, strict=True)
        for opinion in record["opinions"]
    ]
    signs = np.array([heuristic_sign(opinion, nodes) for opinion, nodes in pairs])
    if not {-1, 1} <= set(signs.tolist()):
        raise InputError("training needs opinions that the writer holds, and opinions whose holder is their agent")
    autoencoder = train_autoencoder([nodes for _, nodes in pairs], seed)
    embeddings = np.stack([autoencoder.embed(nodes) for _, nodes in pairs])
    planes = {
        "urae": transductive_svm(embeddings, signs, seed),
        "urae-plain": plain_svm(embeddings[signs != 0], signs[signs != 0], seed),
        "encoder": np.zeros(0, np.float32),
    }
    identity = {"data": records_fingerprint(records)}
    if not paper_only:
        pointer = Pointer()
        identity["pointer"] = pointer.network.fingerprint
        in_context = expression_vectors(pointer, records)
        # A vector in context knows who holds the opinion. Without examples of a speaker's non-participant opinions,
        # the SVM would learn only "writer or not".
        reported = [
            _is_speakers(each, forest)
            for record, forest in zip(records, forests, strict=True)
            for each in record["opinions"]
        ]
        labels = np.where((signs == 0) & reported, -1, signs)
        planes["encoder"] = transductive_svm(np.hstack([in_context, embeddings]), labels, seed)
    save_arrays("participant", output, planes | vars(autoencoder) | identity)
