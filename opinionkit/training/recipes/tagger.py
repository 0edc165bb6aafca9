"""The recipe for the tagger: opinion expressions, targets, and the polarity of each pair."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn

from opinionkit.neural.inputs import DISTANCE_BUCKETS, Window
from opinionkit.neural.vocabulary import vocabulary
from opinionkit.opinions.linking import link_features
from opinionkit.opinions.tagger import BEGIN, CLASSES, INSIDE, OUTSIDE, UNPAIRED
from opinionkit.records.model import Record, overlap
from opinionkit.records.tree import Forest
from opinionkit.syntax.parse import Parse
from opinionkit.syntax.passage import Passage
from opinionkit.training.corpora.files import json_lines
from opinionkit.training.corpora.opinions import camera_comparisons, forum_sentences, opener_sentences
from opinionkit.training.corpora.unlabelled import plain_sentences
from opinionkit.training.distillation import Distillable, Outputs, divergence, shrink
from opinionkit.training.encoder import Encoder, padded
from opinionkit.training.export import export
from opinionkit.training.loop import IGNORED, PairHead, fit, seeded, summed_loss

BASE = "minilm"
PAIR_WIDTH = 96
KEPT_SHARE = 0.55


@dataclass
class Example:
    window: Window
    labels: dict[str, list[int]]
    pairs: list[tuple[range, range, int]]
    is_complete: bool
    """Whether every opinion in the sentence is labelled, and not only its comparisons."""


def _example(record: Record, is_complete: bool = True) -> Example:
    passage = Passage(record["text"], 0, len(record["text"]))
    _, window = next(iter(passage.windows(vocabulary(BASE))))
    count = len(window.positions)
    labels = {name: [OUTSIDE if is_complete else IGNORED] * count for name in ("expression", "target")}
    labels["polarity"] = [IGNORED] * count
    pairs = []

    def tag(name: str, tokens: range) -> None:
        for token in tokens:
            if token < count:
                labels[name][token] = BEGIN if token == tokens.start else INSIDE

    for opinion in record["gold"]["opinions"]:
        expression = passage.covering(opinion)
        tag("expression", expression)
        for target in opinion["targets"]:
            tag("target", passage.covering(target))
            pairs.append((expression, passage.covering(target), CLASSES.index(target["polarity"])))
        polarity = opinion["targets"][0]["polarity"] if opinion["targets"] else opinion.get("polarity")
        if polarity and expression and expression.start < count:
            labels["polarity"][expression.start] = CLASSES.index(polarity)
    return Example(window, labels, pairs, is_complete)


class TaggerModel(Distillable[Example]):
    def __init__(self) -> None:
        super().__init__()
        outputs = {"expression": 3, "target": 3, "polarity": 3, "pair_from": PAIR_WIDTH, "pair_to": PAIR_WIDTH}
        self.encoder = Encoder(BASE, outputs, marks=1, piece_dropout=0.05)
        self.pair = PairHead(PAIR_WIDTH, len(CLASSES) + 1)

    def forward(self, batch: Sequence[Example]) -> Tensor:
        outputs = self.encoder([example.window for example in batch])
        labels = {name: padded([example.labels[name] for example in batch], IGNORED) for name in batch[0].labels}
        loss = torch.stack([summed_loss(outputs[name], labels[name], 0.02) for name in labels]).sum()
        # The pair head also sees the spans that the tagger proposes wrongly, and so learns to turn them down.
        rows, columns = (
            (labels[name] > OUTSIDE) | ((labels[name] == OUTSIDE) & _is_proposed(outputs[name]))
            for name in ("expression", "target")
        )
        grid = torch.where(rows[:, :, None] & columns[:, None, :], UNPAIRED, IGNORED)
        weights = torch.full(grid.shape, 0.5)
        for i, example in enumerate(batch):
            for expression, target, polarity in example.pairs:
                block = i, slice(expression.start, expression.stop), slice(target.start, target.stop)
                grid[block], weights[block] = polarity, 2 / max(1, len(expression) * len(target)) ** 0.5
        cells = grid != IGNORED
        paired = nn.functional.cross_entropy(self._pair_scores(outputs, cells), grid[cells], reduction="none")
        return (loss + paired @ weights[cells]) / 400

    def _pair_scores(self, outputs: Outputs, cells: Tensor) -> Tensor:
        which, row, column = cells.nonzero(as_tuple=True)
        buckets = torch.from_numpy(DISTANCE_BUCKETS)[row, column]
        scores: Tensor = self.pair(outputs["pair_from"][which, row], outputs["pair_to"][which, column], buckets)
        return scores

    def disagreement(self, learned: Outputs, taught: Outputs, batch: Sequence[Example]) -> Tensor:
        is_token = padded([example.window.positions for example in batch], 0) > 0
        rows, columns = (is_token & _is_proposed(taught[name]) for name in ("expression", "target"))
        cells = rows[:, :, None] & columns[:, None, :]
        tags = divergence(learned["expression"], taught["expression"]) + divergence(learned["target"], taught["target"])
        loss = tags[is_token].sum() + 0.5 * divergence(learned["polarity"], taught["polarity"])[rows].sum()
        loss = loss + 0.3 * divergence(self._pair_scores(learned, cells), self._pair_scores(taught, cells)).sum()
        return loss / 100


def _is_proposed(tag_scores: Tensor) -> Tensor:
    return tag_scores.softmax(-1)[..., OUTSIDE] < 0.9


def _corpora(data: Path) -> list[tuple[list[Record], float]]:
    """The corpora in which every opinion is labelled, each with the share of it that an epoch draws."""
    return [
        (json_lines(data / "targets/14res-train.jsonl"), 1.0),
        ([record for name in ("train", "dev") for record in json_lines(data / f"targets/14lap-{name}.jsonl")], 0.6),
        ([record for record in opener_sentences(data) if record["text"].strip()], 0.4),
        (forum_sentences(), 0.8),
    ]


def _link_weights(records: Iterable[Record]) -> dict[str, float]:
    """Logistic regression on whether a labelled expression and a labelled target of one sentence are a pair."""
    rows, labels = [], []
    for record in Parse()(records):
        opinions = record["gold"]["opinions"]
        targets = list({target["start"]: target for opinion in opinions for target in opinion["targets"]}.values())
        rows += [dict.fromkeys(features, 1) for features in link_features(Forest(record), opinions, targets)]
        labels += [
            any(overlap(target, own) for own in opinion["targets"]) for opinion in opinions for target in targets
        ]
    columns = DictVectorizer()
    weights = (
        LogisticRegression(C=0.3, fit_intercept=False, max_iter=500).fit(columns.fit_transform(rows), labels).coef_[0]
    )
    return {
        name: round(weight, 2)
        for name, weight in zip(columns.feature_names_, weights.tolist(), strict=True)
        if abs(weight) > 0.03
    }


def train_tagger(data: Path, output: Path, seed: int, epochs: int = 9) -> None:
    rng = seeded(seed)
    corpora = _corpora(data)
    drawn = [([_example(record) for record in records], share) for records, share in corpora]
    drawn.append(([_example(record, is_complete=False) for record in camera_comparisons(data)], 0.5))

    def epoch_examples() -> list[Example]:
        return [example for examples, share in drawn for example in examples if rng.random() < share]

    model = TaggerModel()
    fit(model, epoch_examples, rng, epochs=epochs, rate=2e-4, head_rate=1.5e-3, batch_pieces=450)
    drawn.append(([_example({"text": text, "gold": {"opinions": []}}) for text in plain_sentences(data)], 0.25))
    shrink(model, epoch_examples, rng, share=KEPT_SHARE, epochs=max(1, epochs - 2), rate=2.5e-4, batch_pieces=600)
    export(model, output, "tagger", {"links": _link_weights(record for records, _ in corpora for record in records)})
