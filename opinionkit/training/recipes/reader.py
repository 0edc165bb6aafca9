"""The recipe for the reader, which says which topic a post favours, if either, and in which sentences."""

import random
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from opinionkit.neural.inputs import Window
from opinionkit.neural.vocabulary import vocabulary
from opinionkit.stance.reading import MARKS, pages, question, statements
from opinionkit.stance.topics import debate_between, normalized
from opinionkit.training.bases import VOCABULARIES, pretrained
from opinionkit.training.corpora.files import json_lines
from opinionkit.training.corpora.splits import topic_part
from opinionkit.training.corpora.stance import (
    PLACEHOLDERS,
    Labelled,
    claims,
    comparisons,
    judgements,
    labelled_part,
    labelled_posts,
    renamed,
)
from opinionkit.training.encoder import Encoder, padded
from opinionkit.training.export import export
from opinionkit.training.loop import IGNORED, fit, seeded, summed_loss

BASE = "deberta-nli"
NEITHER = 2


@dataclass
class Example:
    window: Window
    mirrored: Window
    """The same question with the topics the other way round."""
    label: int
    deciding: list[int]
    """For each piece, whether it belongs to the sentence that takes the side, where that is known."""


def _example(record: Labelled, rng: random.Random, fillers: Sequence[Labelled] = ()) -> Example:
    """`fillers` take no side. They are put around the post, which teaches the reader to find the part that does."""
    words, debate = vocabulary(VOCABULARIES[BASE]), debate_between(record["topics"])
    parts = [(statements(words, each["text"], debate, debate.names), each is record) for each in [record, *fillers]]
    rng.shuffle(parts)
    page = next(pages([statement for found, _ in parts for statement in found]))
    first = rng.randrange(2)
    window, mirrored = (question(words, page, debate.names, each) for each in (first, 1 - first))
    deciding = [int(is_post) for found, is_post in parts for statement in found for _ in statement.pieces]
    side = record["gold"]["side"]
    known = deciding[: len(window.positions) - 1] if side and fillers else [IGNORED] * (len(window.positions) - 1)
    return Example(window, mirrored, int(debate.side_called(side) != first) if side else NEITHER, known)


class ReaderModel(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        weights = pretrained(BASE)[1]
        width = len(weights["pooler.dense.bias"])
        self.encoder = Encoder(BASE, {"pooled": width, "deciding": 2}, MARKS)
        self.asks_both_ways = False
        self.verdict = nn.Linear(width, 3)
        # Start as the zero-shot classifier: entailment favours the first topic, and contradiction the second.
        with torch.no_grad():
            self.encoder.projection.weight[:width] = weights["pooler.dense.weight"]
            self.encoder.projection.bias[:width] = weights["pooler.dense.bias"]
            self.verdict.weight[:] = weights["classifier.weight"][[1, 0, 2]] / 2
            self.verdict.bias.zero_()
            self.encoder.marks[1:].normal_(0, 0.4 * weights["embeddings.word_embeddings.weight"][:9999].std().item())

    def forward(self, batch: Sequence[Example]) -> Tensor:
        mirrored = [example.mirrored for example in batch if self.asks_both_ways]
        outputs = self.encoder([example.window for example in batch] + mirrored)
        verdicts = self.verdict(outputs["pooled"][:, 0].relu())
        if mirrored:
            verdicts = (verdicts[: len(batch)] + verdicts[len(batch) :, [1, 0, NEITHER]]) / 2
        loss = summed_loss(verdicts, torch.tensor([example.label for example in batch]), smoothing=0.05)
        deciding = padded([example.deciding for example in batch], IGNORED)
        return (loss + 0.02 * summed_loss(outputs["deciding"][: len(batch), 1:], deciding)) / 16


def _move_half_way(module: nn.Module, towards: dict[str, Tensor]) -> None:
    module.load_state_dict({name: (value + towards[name]) / 2 for name, value in module.state_dict().items()})


def train_reader(data: Path, output: Path, seed: int, epochs: int = 3) -> None:
    rng = seeded(seed)
    # The debates measure the reader on topics that it has never seen.
    reserved = {normalized(topic) for record in json_lines(data / "debates/dev.jsonl") for topic in record["topics"]}

    def unreserved(records: Sequence[Labelled]) -> list[Labelled]:
        return [record for record in records if reserved.isdisjoint(map(normalized, record["topics"]))]

    compared = unreserved([record for record in comparisons(data) if topic_part(record) == "train"])
    written = unreserved([record for record in labelled_posts() if labelled_part(record) == "train"])
    patterns = [record for record in written if record["topics"] == PLACEHOLDERS]
    debated = [record for record in written if record["topics"] != PLACEHOLDERS]
    neutral_patterns = [record for record in patterns if not record["gold"]["side"]]
    claimed = unreserved(list(claims(data, rng)))
    judged = unreserved(list(judgements(rng)))
    name_pairs = sorted(
        {tuple(record["topics"]) for record in compared + debated if len("".join(record["topics"])) < 22}
    )

    def epoch_examples() -> list[Example]:
        # The shortest posts are mostly quips, which are rare in real debates.
        drawn = [record for record in debated if len(record["text"]) > 150 or rng.random() < 0.5]
        drawn += rng.sample(claimed, min(400, len(claimed))) + rng.sample(judged, 450)
        examples = [_example(record, rng) for record in drawn]
        for record in compared:
            if record["gold"]["side"] or rng.random() < 0.2:
                names = rng.choice([record["topics"], record["topics"][::-1]])
                examples.append(_example(renamed(record, names), rng))
        for record in patterns:
            names = rng.sample(rng.choice(name_pairs), 2)
            fillers = [renamed(each, names) for each in rng.sample(neutral_patterns, rng.choice([0, 0, 0, 1, 3]))]
            examples.append(_example(renamed(record, names), rng, fillers))
        # A post from one debate takes no side in another.
        for record in rng.sample(debated, 100):
            examples.append(_example(record | {"topics": rng.choice(compared)["topics"], "gold": {"side": None}}, rng))
        return examples

    model = ReaderModel()
    # Our posts are not real ones, so the model is drawn back towards what it knew before, and settled by asking both
    # ways round. The mean of it before and after that step is steadier than either.
    pretrained_layers = deepcopy(model.encoder.layers)
    fit(model, epoch_examples, rng, epochs=epochs, rate=9e-5, head_rate=3e-4, batch_pieces=800)
    tuned = deepcopy(model.state_dict())
    _move_half_way(model.encoder.layers, pretrained_layers.state_dict())
    model.asks_both_ways = True
    last = [example for example in epoch_examples() if rng.random() < min(1, 24 / len(example.window.ids))]
    fit(model, lambda: last, rng, epochs=1, rate=2.5e-5, head_rate=1e-4, batch_pieces=500)
    _move_half_way(model, tuned)
    export(model, output, "reader", {})
