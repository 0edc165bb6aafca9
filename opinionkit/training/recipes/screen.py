"""The recipe for the screen: the lowest layers of the reader's base model learn whether a page takes any side."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from opinionkit.neural.inputs import Window
from opinionkit.stance.reader.questions import MARKS, NEITHER
from opinionkit.stance.reader.screen import at_question, names_topic
from opinionkit.training.corpora.screening import ScreeningLessons
from opinionkit.training.encoder import Encoder, padded
from opinionkit.training.export import export
from opinionkit.training.loop import batches, fit, seeded
from opinionkit.training.pruning import prune
from opinionkit.training.recipes.reader import BASE, examples_of

LAYERS = 4
KEPT_SHARE = 0.4
_BATCH_PIECES = 1200
_BATCHES_WATCHED = 40


@dataclass
class Example:
    """A page that names no topic of its question, and the probability that it takes a side."""

    window: Window
    sided: float


class ScreenModel(nn.Module):
    """Each piece of the question gives odds that the page takes a side on it, and the odds add up."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder(BASE, {"sided": 1}, MARKS, layers=LAYERS).without_dropout()
        nn.init.constant_(self.encoder.projection.bias, -2)

    def forward(self, batch: Sequence[Example]) -> Tensor:
        """The loss of a batch."""
        windows = [example.window for example in batch]
        is_padding = padded([window.positions for window in windows], 0) == 0
        logits = self.encoder(windows)["sided"][..., 0].masked_fill(is_padding, -1e4).logsumexp(1)
        sided = torch.tensor([example.sided for example in batch])
        return nn.functional.binary_cross_entropy_with_logits(logits, sided, reduction="sum") / 24


def train_screen(data: Path, output: Path, seed: int, epochs: int = 2) -> None:
    """Train the screen just long enough to show what it needs, prune it, train it for the epochs, and write it."""
    rng = seeded(seed)
    lessons = ScreeningLessons(data, rng)

    def epoch_examples() -> list[Example]:
        unnamed = (each for each in examples_of(lessons.draw(), rng) if not names_topic(each.window))
        return [Example(at_question(each.window), 1 - each.answer[NEITHER]) for each in unnamed]

    model = ScreenModel()
    first = epoch_examples()
    fit(model, lambda: first[::2], rng, epochs=1, rate=1.5e-4, head_rate=5e-4, batch_pieces=_BATCH_PIECES)
    prune(model.encoder, map(model, batches(first[1::2], _BATCH_PIECES, rng)[:_BATCHES_WATCHED]), KEPT_SHARE)
    fit(model, epoch_examples, rng, epochs=epochs, rate=1.5e-4, head_rate=2e-4, batch_pieces=_BATCH_PIECES)
    export(model, output, "screen", {})
