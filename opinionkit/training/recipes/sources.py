"""The recipe for op-sources: its two CRFs, and then the weights of its rules on records that the CRFs have not seen."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from pathlib import Path

import pycrfsuite

from opinionkit.errors import InputError
from opinionkit.files import FilePath
from opinionkit.psl import learn_weights
from opinionkit.records.model import Record, all_sources, is_within, opinion_at
from opinionkit.records.stage import thread_map
from opinionkit.records.tree import Forest
from opinionkit.sources.atoms import database
from opinionkit.sources.candidates import entities_near
from opinionkit.sources.crf import BEGIN, HOLDER, INSIDE, OTHER, expression_features, holder_features
from opinionkit.sources.methods import Joint, JointWithPointer, Settings
from opinionkit.sources.model import SourceModel, SpeakerModel
from opinionkit.sources.ranker import Features, Ranker
from opinionkit.training.corpora.files import records_fingerprint
from opinionkit.training.corpora.splits import is_for_tuning

type Labelled = tuple[Features, list[str]]


def _holder_sequences(records: Iterable[Record]) -> Iterator[Labelled]:
    for record in records:
        forest = Forest(record)
        for opinion in record["opinions"]:
            if (head := forest.head(opinion)) and (entities := entities_near(head)):
                holders = [forest.head(source) for source in all_sources(opinion) if source["kind"] == "phrase"]
                labels = [HOLDER if entity in holders else OTHER for entity in entities]
                yield holder_features(forest.nodes(opinion), head, entities), labels


def _expression_sequences(records: Iterable[Record]) -> Iterator[Labelled]:
    for record in records:
        forest = Forest(record)
        labels = {
            node: INSIDE if i else BEGIN
            for opinion in record["opinions"]
            for i, node in enumerate(forest.nodes(opinion))
        }
        for index in range(len(forest.sentences)):
            nodes = forest.tree(index)
            yield expression_features(nodes), [labels.get(node, OTHER) for node in nodes]


def _crf(sequences: Iterable[Labelled]) -> bytes:
    trainer = pycrfsuite.Trainer(params={"c1": 0.3, "c2": 0.5, "max_iterations": 50}, verbose=False)
    count = 0
    for count, (features, labels) in enumerate(sequences, 1):  # noqa: B007
        trainer.append(features, labels)
    if not count:
        raise InputError("there are too few sentences with opinions to train on")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model")
        trainer.train(str(path))
        return path.read_bytes()


def _learned_rules(method: Joint, records: Sequence[Record], seed: int) -> bytes:
    # Spans alone: the classifier, not the gold label, must say which type an opinion is.
    bare: list[Record] = [
        record | {"opinions": [opinion_at(record["text"], each["start"], each["end"]) for each in record["opinions"]]}
        for record in records
    ]
    questions = [each for reading in thread_map(method.read, bare, None) for each in method.questions(reading)]
    if not questions:
        return str(method.program).encode()
    opinions = (opinion for record in records for opinion in record["opinions"])
    truth = []
    for question, opinion in zip(questions, opinions, strict=True):
        right = [is_within(holder.word if holder else None, all_sources(opinion)) for holder in question.candidates]
        truth += [each / max(1, sum(right)) for each in right]
    return str(learn_weights(method.program, database(questions), {"Source": truth}, seed=seed)).encode()


def train_sources(
    records: Sequence[Record], output: FilePath, seed: int, classifier: FilePath | None, paper_only: bool
) -> None:
    """Writes the model for `op-sources --model`. With `paper_only`, the default method gets no rules."""
    training, tuning = (
        [record for record in records if is_for_tuning(record) == is_tuning] for is_tuning in (False, True)
    )
    joint, pointer = (files("opinionkit.sources").joinpath(name).read_bytes() for name in ("joint.psl", "pointer.psl"))
    model = SourceModel(
        _crf(_holder_sequences(training)), _crf(_expression_sequences(training)), joint, joint + pointer
    )
    settings = Settings(model, SpeakerModel(Ranker({}), b""), classifier=classifier)
    model.joint_rules = _learned_rules(Joint(settings), tuning, seed)
    model.neural_rules = b"" if paper_only else _learned_rules(JointWithPointer(settings), tuning, seed)
    model.save(output, records_fingerprint(records))
