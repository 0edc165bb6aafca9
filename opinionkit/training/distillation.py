"""Pruning a trained encoder and teaching it to answer as it did before, on text that needs no labels."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy

from torch import Tensor, nn
from torch.nn import functional

from opinionkit.training.encoder import Encoder, padded
from opinionkit.training.loop import HasWindow, batches, fit
from opinionkit.training.pruning import prune

type Outputs = dict[str, Tensor]
_TEMPERATURE = 2
_BATCHES_WATCHED = 80


class Distillable[Example: HasWindow](nn.Module, ABC):
    """A model that can say how far a student's outputs are from a teacher's."""

    encoder: Encoder

    @abstractmethod
    def disagreement(self, learned: Outputs, taught: Outputs, batch: Sequence[Example]) -> Tensor:
        """The loss of a student's outputs against a teacher's."""


def divergence(learned: Tensor, taught: Tensor) -> Tensor:
    """How far each row of class scores is from the teacher's."""
    softened = [(scores / _TEMPERATURE).log_softmax(-1) for scores in (learned, taught)]
    return functional.kl_div(softened[0], softened[1], reduction="none", log_target=True).sum(-1) * _TEMPERATURE**2


class _Imitation[Example: HasWindow](nn.Module):
    def __init__(self, model: Distillable[Example], teacher: Encoder) -> None:
        super().__init__()
        self.encoder, self.teacher = model.encoder, teacher
        self._disagreement = model.disagreement

    def forward(self, batch: Sequence[Example]) -> Tensor:
        self.eval()  # Dropout would only blur the copy.
        windows = [example.window for example in batch]
        learned, taught = self.encoder.states(windows), self.teacher.states(windows)
        loss = self._disagreement(
            self.encoder.project(learned[-1], windows), self.teacher.project(taught[-1], windows), batch
        )
        # Matching the lower layers too keeps what the base model knew and this text does not ask for.
        is_piece, matched = padded([window.ids for window in windows], -1) >= 0, len(taught) * 3 // 4
        for own, given in zip(learned[:matched], taught, strict=False):
            loss = loss + (own - given)[is_piece].square().mean() / given[is_piece].var(0).mean() / matched
        return loss


def shrink[Example: HasWindow](
    model: Distillable[Example],
    epoch_examples: Callable[[], Sequence[Example]],
    rng: random.Random,
    *,
    share: float,
    epochs: int,
    rate: float,
    batch_pieces: int,
) -> None:
    """Leave the model's encoder with a share of its running time."""
    encoder, teacher = model.encoder, deepcopy(model.encoder).requires_grad_(False)
    # The heads stay as they are, so teacher and student can share them.
    model.requires_grad_(False)
    encoder.layers.requires_grad_(True)

    def losses() -> Iterator[Tensor]:
        # Against a teacher that dropout has shaken, the gradients show what the answers depend on.
        for batch in batches(epoch_examples(), batch_pieces, rng)[:_BATCHES_WATCHED]:
            windows = [example.window for example in batch]
            yield model.disagreement(encoder.eval()(windows), teacher.train()(windows), batch)

    prune(encoder, losses(), share)
    imitation = _Imitation(model, teacher)
    fit(imitation, epoch_examples, rng, epochs=epochs, rate=rate, head_rate=rate, batch_pieces=batch_pieces)
