"""The recipe for quotations: a ranker of speakers, then the rules' weights on records that it has not seen."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.resources import files
from typing import Any

from opinionkit.files import FilePath
from opinionkit.psl import learn_weights, parse_rules
from opinionkit.records.attributions import gold_attributions, sources_at
from opinionkit.records.model import Record, overlap
from opinionkit.records.validation import checked
from opinionkit.sources.atoms import Question, database
from opinionkit.sources.document import Document
from opinionkit.sources.methods import Neural, Settings
from opinionkit.sources.model import SourceModel, SpeakerModel
from opinionkit.sources.ranker import Ranker
from opinionkit.training.corpora.splits import is_for_tuning
from opinionkit.training.recipes.ranking import Choice, fit_ranker, texts_hash

_PENALTY = 1.5


def with_attributions(record: Mapping[str, Any]) -> Record:
    """A paired record, once its `gold.attributions` are known to be sound."""
    gold_attributions(record)
    return checked(record, needs=("sentences", "opinions"))


def speaker_choices(record: Record) -> Iterator[Choice]:
    """An example for each quotation whose speaker is among the candidates, or that is attributed to nobody."""
    document, attributions, previous = Document(record, Ranker({})), gold_attributions(record), None
    for quotation in document.quotations:
        sources = sources_at(attributions, (quotation["start"] + quotation["end"]) // 2)
        nodes = document.speaker_candidates.near(quotation, previous)
        heads = [document.forest.head(source) for source in sources]
        inside = [node for node in nodes if any(overlap(node.word, source) for source in sources)]
        right = [node for node in nodes if node in heads] or inside[:1]
        if right or not sources:
            features = document.speaker_candidates.features(quotation, nodes, previous)
            yield Choice(features, [*(node in right for node in nodes), not sources])
        previous = right[0] if right else previous


def _labelled_questions(method: Neural, record: Record) -> Iterator[tuple[Question, list[float]]]:
    """The quoted opinions with the truth of each candidate. The corpus does not mark views that a speaker reports."""
    reading, attributions = method.read(record), gold_attributions(record)
    for opinion, question in zip(reading.opinions, method.questions(reading), strict=True):
        if question.facts.get("SpeakersOwn", 0) > 0.5:
            sources = sources_at(attributions, opinion["start"])
            right = [
                any(overlap(head.word, source) for source in sources) if head else not sources
                for head in question.candidates
            ]
            if any(right):
                yield question, [each / sum(right) for each in right]


def train_speakers(records: Sequence[Record], output: FilePath, seed: int) -> None:
    """Writes the model for `op-sources --speakers`."""
    tuning = [record for record in records if is_for_tuning(record)]
    choices = [choice for record in records if not is_for_tuning(record) for choice in speaker_choices(record)]
    rules = files("opinionkit.sources").joinpath("quotations.psl").read_bytes()
    model, shipped = SpeakerModel(fit_ranker(choices, _PENALTY), rules), SourceModel.load(None)
    method = Neural(Settings(shipped, model))
    if labelled := [each for record in tuning for each in _labelled_questions(method, record)]:
        own = parse_rules(rules.decode())
        truth = {"Source": [share for _, shares in labelled for share in shares]}
        others = [rule.label for rule in method.program.rules[: -len(own.rules)]]
        learned = learn_weights(
            method.program, database([each for each, _ in labelled]), truth, fixed=others, seed=seed
        )
        weights = [rule.weight or 0 for rule in learned.rules[-len(own.rules) :]]
        model = replace(model, rules=str(own.with_weights(weights)).encode())
    model.save(output, data=texts_hash(records))
