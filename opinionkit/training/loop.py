"""The one fine-tuning loop, and the heads that several recipes share."""

import logging
import random
from collections.abc import Callable, Sequence
from typing import Protocol

import torch
from torch import Tensor, nn
from torch.nn import functional

from opinionkit.neural.inputs import DISTANCES, Window

log = logging.getLogger(__name__)
IGNORED = -100
WARM_UP = 0.06


class HasWindow(Protocol):
    """Any training example."""

    @property
    def window(self) -> Window:
        """The encoder's input, by whose length examples are batched."""


class PairHead(nn.Module):
    """Classifies pairs of words; `Network.pair_scores` runs it."""

    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        self.distance = nn.Parameter(torch.zeros(DISTANCES, width))
        self.output = nn.Linear(2 * width, classes)

    def forward(self, first: Tensor, second: Tensor, buckets: Tensor) -> Tensor:
        """Class scores for pairs of word vectors, given the buckets of their distances."""
        scores: Tensor = self.output(torch.cat([(first + second + self.distance[buckets]).relu(), first * second], -1))
        return scores


def summed_loss(scores: Tensor, labels: Tensor, smoothing: float = 0) -> Tensor:
    """The total cross-entropy over the labels that are not IGNORED."""
    flat = scores.reshape(-1, scores.shape[-1])
    return functional.cross_entropy(flat, labels.reshape(-1), reduction="sum", label_smoothing=smoothing)


def mixed_precision() -> torch.autocast:
    """bfloat16 where the processor has instructions for it; elsewhere it would be slower."""
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


def seeded(seed: int) -> random.Random:
    """Seed PyTorch, and return a random generator with the same seed."""
    torch.manual_seed(seed)
    return random.Random(seed)


def batches[Example: HasWindow](examples: Sequence[Example], pieces: int, rng: random.Random) -> list[list[Example]]:
    """Shuffled batches of examples of similar length, so that little is spent on padding."""
    found: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda example: len(example.window.ids) * rng.uniform(0.95, 1.05)):
        if found[-1] and (len(found[-1]) + 1) * len(example.window.ids) > pieces:
            found.append([])
        found[-1].append(example)
    rng.shuffle(found)
    return found


def fit[Example: HasWindow](
    model: nn.Module,
    epoch_examples: Callable[[], Sequence[Example]],
    rng: random.Random,
    *,
    epochs: int,
    rate: float,
    head_rate: float,
    batch_pieces: int,
) -> None:
    """Minimise `model(batch)` with AdamW, the rate rising and then falling in straight lines."""
    # Arithmetic on denormal numbers is many times slower.
    torch.set_flush_denormal(True)
    trained = [(name, parameter) for name, parameter in model.named_parameters() if parameter.requires_grad]
    groups: dict[float, list[Tensor]] = {}
    for name, parameter in trained:
        is_pretrained = name.startswith(("encoder.layers", "encoder.norm", "encoder.marks"))
        groups.setdefault(rate if is_pretrained else head_rate, []).append(parameter)
    optimizer = torch.optim.AdamW([{"params": group} for group in groups.values()], betas=(0.9, 0.98), fused=True)
    for epoch in range(epochs):
        model.train()
        steps, total = batches(epoch_examples(), batch_pieces, rng), 0.0
        for step, batch in enumerate(steps):
            progress = (epoch + (step + 0.5) / len(steps)) / epochs
            for peak, group in zip(groups, optimizer.param_groups, strict=True):
                group["lr"] = peak * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
            with mixed_precision():
                loss = model(batch)
            loss.backward()
            nn.utils.clip_grad_norm_([parameter for _, parameter in trained], 1.0)
            optimizer.step()
            optimizer.zero_grad()
            total += loss.item()
            if (step + 1) % 200 == 0:
                log.info("epoch %d, step %d of %d: loss %.4f", epoch + 1, step + 1, len(steps), total / (step + 1))
        model.eval()
        log.info("epoch %d of %d: loss %.4f", epoch + 1, epochs, total / len(steps))
