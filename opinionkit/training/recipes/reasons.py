"""The recipe for the reasons encoder: arguments that match the same key point are drawn together."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn
from torch.nn import functional

from opinionkit.neural.inputs import Window
from opinionkit.neural.vocabulary import vocabulary
from opinionkit.reasons.embedding import sentence_window
from opinionkit.training.corpora.files import json_lines
from opinionkit.training.corpora.reasons import reason_sentences
from opinionkit.training.encoder import Encoder, padded
from opinionkit.training.export import export
from opinionkit.training.loop import fit, seeded
from opinionkit.training.pruning import prune

BASE = "minilm"
WIDTH = 384
KEPT_SHARE = 0.92
TEMPERATURE = 0.2
ARGUMENTS_A_STEP = 24
_WINDOWS_A_PASS = 12
_STEPS_WATCHED = 24
_HEAD_ARGUMENTS_A_SIDE = 3

type Argument = tuple[Window, frozenset[str]]
"""A sentence, and the key points that it matches."""


@dataclass
class Example:
    """Arguments of one side with that side's key points, the shortest first. It fills a batch."""

    arguments: list[Argument]

    @property
    def window(self) -> Window:
        """The longest."""
        return self.arguments[-1][0]


class ReasonsModel(nn.Module):
    """The encoder with a supervised contrastive loss."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder(BASE, {"vector": WIDTH}, marks=1).without_dropout()
        # The base model's own vectors are the place to start.
        nn.init.eye_(self.encoder.projection.weight)
        nn.init.zeros_(self.encoder.projection.bias)
        self.reason = nn.Linear(WIDTH, 1).requires_grad_(False)

    def _vectors(self, windows: Sequence[Window]) -> Tensor:
        is_piece = padded([window.ids for window in windows], -1)[..., None] >= 0
        return functional.normalize((self.encoder(windows)["vector"] * is_piece).sum(1))

    def vectors(self, windows: Sequence[Window]) -> Tensor:
        """A unit vector for each window. It wastes least on padding when they are in order of length."""
        passes = range(0, len(windows), _WINDOWS_A_PASS)
        return torch.cat([self._vectors(windows[start : start + _WINDOWS_A_PASS]) for start in passes])

    def forward(self, batch: Sequence[Example]) -> Tensor:
        """The loss of a batch, which is one example."""
        [example] = batch
        windows, points = zip(*example.arguments, strict=True)
        vectors = self.vectors(windows)
        # Centred as op-reasons centres them, so that the topic, which they all share, counts for nothing.
        vectors = functional.normalize(vectors - vectors.mean(0))
        logits = (vectors @ vectors.T).float().fill_diagonal_(-1e3) / TEMPERATURE
        same = torch.tensor([[bool(own & other) for other in points] for own in points]).fill_diagonal_(False)
        return -((logits.log_softmax(1) * same).sum(1) / same.sum(1).clamp(min=1)).mean()


def _argument(text: str, points: Sequence[str]) -> Argument:
    return sentence_window(vocabulary(BASE), text), frozenset(points)


def _sides(data: Path) -> list[list[Argument]]:
    """For each topic and side, the arguments that match a key point."""
    sides = defaultdict(list)
    for record in json_lines(data / "points/kpa-train.jsonl.gz"):
        if points := record["gold"]["points"]:
            sides[record["topics"][0], record["gold"]["side"]].append(_argument(record["text"], points))
    return list(sides.values())


def _examples(side: list[Argument], rng: random.Random) -> Iterator[Example]:
    points = [_argument(point, [point]) for point in sorted({point for _, own in side for point in own})]
    shuffled, steps = rng.sample(side, len(side)), max(1, round(len(side) / ARGUMENTS_A_STEP))
    for step in range(steps):
        yield Example(sorted(shuffled[step::steps] + points, key=lambda argument: len(argument[0].ids)))


@torch.no_grad()
def _fit_reason_head(model: ReasonsModel, labelled: list[tuple[Window, bool]]) -> None:
    """Logistic regression, on the finished encoder's vectors, for whether a sentence gives a reason."""
    windows, labels = zip(*sorted(labelled, key=lambda pair: len(pair[0].ids)), strict=True)
    fitted = LogisticRegression(alpha=1 / 3, class_weight="balanced").fit(model.vectors(windows).numpy(), labels)
    model.reason.weight.copy_(torch.from_numpy(fitted.coef_))
    model.reason.bias.copy_(torch.from_numpy(fitted.intercept_))


def train_reasons(data: Path, output: Path, seed: int, epochs: int = 2) -> None:
    """Train the encoder on ArgKP's training topics, and write it to `output`."""
    rng, sides, model = seeded(seed), _sides(data), ReasonsModel()

    def epoch_examples() -> list[Example]:
        return [example for side in sides for example in _examples(side, rng)]

    fit(model, epoch_examples, rng, epochs=epochs, rate=1e-4, head_rate=2e-4, batch_pieces=0)
    watched = rng.sample(examples := epoch_examples(), min(len(examples), _STEPS_WATCHED))
    prune(model.encoder, (model([example]) for example in watched), KEPT_SHARE)
    labelled = [(sentence_window(vocabulary(BASE), text), label) for text, label in reason_sentences(data)]
    _fit_reason_head(
        model, labelled + [(window, True) for side in sides for window, _ in side[:_HEAD_ARGUMENTS_A_SIDE]]
    )
    export(model, output, "reasons", {})
