"""The recipe for quotations: a ranker of speakers, then the rules' weights on records that it has not seen."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.resources import files
from typing import Any

from opinionkit.files import FilePath
from opinionkit.psl import learn_weights, parse_rules
from opinionkit.records.attributions import gold_attributions, sources_at
from opinionkit.records.model import Offsets, Record, overlap
from opinionkit.records.tree import Node
from opinionkit.records.validation import checked
from opinionkit.sources.atoms import Question, database
from opinionkit.sources.document import Document
from opinionkit.sources.methods import Neural, Settings
from opinionkit.sources.model import SourceModel, SpeakerModel
from opinionkit.sources.names.words import is_speaking
from opinionkit.sources.quotations import quotation_form
from opinionkit.sources.ranker import Ranker
from opinionkit.syntax.pronouns import FEMININE, MASCULINE
from opinionkit.training.corpora.files import records_fingerprint
from opinionkit.training.corpora.splits import is_for_tuning
from opinionkit.training.recipes.ranking import Choice, fit_ranker

_PENALTY = 1.5
_UNATTRIBUTED_SHARE = 0.12


def with_attributions(record: Mapping[str, Any]) -> Record:
    """A paired record, once its `gold.attributions` are known to be sound."""
    gold_attributions(record)
    return checked(record, needs=("sentences", "opinions"))


def _choice(
    document: Document, quotation: Offsets, nodes: list[Node], right: list[Node], previous: Node | None
) -> Choice:
    features = document.speaker_candidates.features(quotation, nodes, previous)
    return Choice(features, [*(node in right for node in nodes), not right])


def speaker_choices(record: Record, rng: random.Random) -> Iterator[Choice]:
    """An example for each quotation whose speaker is a candidate, and variants for the cases that the news lacks."""
    document, attributions, previous = Document(record, Ranker({})), gold_attributions(record), None
    for quotation in document.quotations:
        sources = sources_at(attributions, (quotation["start"] + quotation["end"]) // 2)
        nodes, form = document.speaker_candidates.near(quotation, previous), quotation_form(record["text"], quotation)
        heads = [document.forest.head(source) for source in sources]
        inside = [node for node in nodes if any(overlap(node.word, source) for source in sources)]
        right = [node for node in nodes if node in heads] or inside[:1]
        # A whole quotation without a source is one that the corpus has missed.
        if right or not (sources or (form.is_speech and form.opening != "word")):
            yield _choice(document, quotation, nodes, right, previous)
        if right and form.is_speech:
            # A short text often opens with a quotation that has no "said" of its own.
            if previous and right[0].sentence is not document.forest.tree(
                document.forest.sentence_at(quotation["end"] - 1)
            ):
                yield _choice(document, quotation, nodes, right, None)
            # A forum post quotes another post without saying whose it is.
            if rng.random() < _UNATTRIBUTED_SHARE:
                things = [node for node in nodes if not _could_be_quoted(document, node)]
                yield _choice(document, quotation, things, [], None)
        previous = right[0] if right else previous


def _could_be_quoted(document: Document, node: Node) -> bool:
    entity = document.coreference.entity(node)
    is_someone = entity is not None and (
        entity.kind == "person" or (entity.kind != "other" and node.relation == "nsubj")
    )
    return is_someone or is_speaking(node) or node.form in MASCULINE | FEMININE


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
    rng, tuning = random.Random(seed), [record for record in records if is_for_tuning(record)]
    choices = [choice for record in records if not is_for_tuning(record) for choice in speaker_choices(record, rng)]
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
    model.save(output, data=records_fingerprint(records))
