"""BERT and DeBERTa as one small module, which ends in a single projection that each task slices into its heads."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from opinionkit.neural.graph import bucket_embeddings
from opinionkit.neural.inputs import OFFSET_BUCKETS, Window
from opinionkit.neural.pretrained import Affine, EncoderWeights, LayerWeights, Pretrained
from opinionkit.neural.registry import BASES
from opinionkit.neural.vocabulary import MAX_PIECES, vocabulary

DROPOUT = 0.1


def affine_of(module: nn.Module) -> Affine:
    """The parameters of a linear layer or a layer norm, as arrays."""
    return Affine(*(module.get_parameter(name).detach().numpy() for name in Affine._fields))


def load_affine(module: nn.Module, affine: Affine) -> None:
    """Copy arrays into a linear layer or a layer norm."""
    module.load_state_dict({name: torch.tensor(array) for name, array in affine._asdict().items()})


class Layer(nn.Module):
    """One transformer layer, with DeBERTa's position terms when it is given relative embeddings."""

    def __init__(self, weights: LayerWeights, head_width: int, epsilon: float) -> None:
        super().__init__()
        inner, width = weights.up.weight.shape
        self.head_width, self.dropout = head_width, nn.Dropout(DROPOUT)
        self.qkv, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, inner), nn.Linear(inner, width)
        self.mix_norm, self.down_norm = nn.LayerNorm(width, epsilon), nn.LayerNorm(width, epsilon)
        for name, affine in weights._asdict().items():
            load_affine(self.get_submodule(name), affine)

    @property
    def heads(self) -> int:
        """The number of attention heads, which pruning may lower."""
        return self.mix.in_features // self.head_width

    def position_projections(self, relative: Tensor) -> Tensor:
        """Queries and keys of the relative positions, as [2, heads, head width, offsets]."""
        width = 2 * self.mix.in_features
        projected = functional.linear(relative, self.qkv.weight[:width], self.qkv.bias[:width])
        return projected.view(len(relative), 2, self.heads, -1).permute(1, 2, 3, 0)

    def forward(self, hidden: Tensor, padding: Tensor, relative: Tensor | None) -> Tensor:
        """The layer's output. `padding` is added to the attention scores."""
        batch, length, _ = hidden.shape
        query, key, value = self.qkv(hidden).view(batch, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        if relative is None:
            # In bfloat16 the fused kernel takes a third of a training step on short windows.
            with torch.autocast("cpu", enabled=False):
                attended = functional.scaled_dot_product_attention(query.float(), key.float(), value.float(), padding)
        else:
            scale = 1 / math.sqrt(3 * self.head_width)
            position_query, position_key = self.position_projections(relative) * scale
            steps = torch.arange(length)
            buckets = torch.from_numpy(OFFSET_BUCKETS)[steps[:, None] - steps + MAX_PIECES - 1]
            buckets = buckets.expand(batch, self.heads, -1, -1)
            scores = (query * scale) @ key.mT + torch.einsum("bhtd,hdr->bhtr", query, position_key).gather(3, buckets)
            scores += torch.einsum("bhtd,hdr->bhtr", key, position_query).gather(3, buckets.mT).mT
            attended = (scores + padding.to(scores.dtype)).softmax(-1) @ value
        mixed = self.mix(attended.transpose(1, 2).flatten(2))
        hidden = self.mix_norm(hidden + self.dropout(mixed))
        fed = self.down(functional.gelu(self.up(hidden)))
        output: Tensor = self.down_norm(hidden + self.dropout(fed))
        return output


class Encoder(nn.Module):
    """Maps windows to named outputs at their positions.

    It has the base model's lowest `layers`, or all of them. The word embeddings and `frozen` lowest layers stay fixed.
    """

    relative: Tensor | None
    absolute: Tensor | None

    def __init__(
        self,
        base: str,
        outputs: dict[str, int],
        marks: int,
        *,
        layers: int | None = None,
        frozen: int = 0,
        piece_dropout: float = 0,
    ) -> None:
        super().__init__()
        self.base, self.dropout = BASES[base], nn.Dropout(DROPOUT)
        weights = Pretrained(self.base).encoder()
        width = len(weights.norm.bias)
        self.vocabulary, self.outputs, self.piece_dropout = vocabulary(self.base.vocabulary), outputs, piece_dropout
        self.marks = nn.Parameter(torch.zeros(marks, width), requires_grad=marks > 1)
        self.norm = nn.LayerNorm(width, weights.epsilon).requires_grad_(not frozen)
        load_affine(self.norm, weights.norm)
        self.layers = nn.ModuleList(
            Layer(layer, weights.head_width, weights.epsilon).requires_grad_(i >= frozen)
            for i, layer in enumerate(weights.layers[:layers])
        )
        self.projection = nn.Linear(width, sum(outputs.values()))
        self._pretrained = replace(weights, layers=[])
        self.absolute = None if weights.absolute is None else torch.tensor(weights.absolute)
        self.relative = None if weights.relative is None else torch.tensor(bucket_embeddings(weights.relative))

    def weights(self) -> EncoderWeights:
        """The encoder as it stands, as arrays."""
        layers = [
            LayerWeights(*(affine_of(layer.get_submodule(name)) for name in LayerWeights._fields))
            for layer in self.layers
        ]
        return replace(self._pretrained, norm=affine_of(self.norm), layers=layers)

    def without_dropout(self) -> Self:
        """A recipe that sees each example once needs none, and on a CPU it is slow."""
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0
        return self

    def forward(self, windows: Sequence[Window]) -> dict[str, Tensor]:
        """Each named output, as [window, position, width]."""
        return self.project(self.states(windows)[-1], windows)

    def states(self, windows: Sequence[Window]) -> list[Tensor]:
        """What each layer returns."""
        ids = padded([window.ids for window in windows], -1)
        length = ids.shape[1]
        padding = torch.where(ids < 0, -1e9, 0.0)[:, None, None, :]
        hidden = torch.from_numpy(self.vocabulary.embed(np.maximum(ids.numpy(), 0)))
        if self.training and self.piece_dropout:
            hidden = hidden * (torch.rand(*ids.shape, 1) >= self.piece_dropout)
        hidden = hidden + self.marks[padded([window.marks for window in windows], 0)]
        if self.absolute is not None:
            hidden = hidden + self.absolute[:length]
        hidden = self.dropout(self.norm(hidden))
        return [hidden := layer(hidden, padding, self.relative) for layer in self.layers]

    def project(self, hidden: Tensor, windows: Sequence[Window]) -> dict[str, Tensor]:
        """The named outputs that a layer's states give at the windows' positions."""
        chosen = hidden[torch.arange(len(windows))[:, None], padded([window.positions for window in windows], 0)]
        projected = self.projection(self.dropout(chosen)).float()
        return dict(zip(self.outputs, projected.split(list(self.outputs.values()), -1), strict=True))


def padded(rows: Sequence[Sequence[int]], filler: int) -> Tensor:
    """The rows as one tensor, with the shorter ones filled at the end."""
    longest = max(map(len, rows))
    return torch.tensor([[*row, *[filler] * (longest - len(row))] for row in rows])
