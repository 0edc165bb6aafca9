"""BERT and DeBERTa as one small module, which ends in a single projection that each task slices into its heads."""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from opinionkit.neural.inputs import Window
from opinionkit.neural.vocabulary import MAX_PIECES, vocabulary
from opinionkit.training.bases import VOCABULARIES, pretrained

DROPOUT = 0.1


def _relative_rows(buckets: int, longest: int) -> Tensor:
    """DeBERTa's embedding row for each offset from -(MAX_PIECES - 1) up: exact when near, logarithmic when far."""
    offsets = torch.arange(-MAX_PIECES + 1, MAX_PIECES)
    near = buckets // 2
    far = torch.ceil(torch.log(offsets.abs().clamp(min=near) / near) / math.log((longest - 1) / near) * (near - 1))
    return torch.where(offsets.abs() <= near, offsets, (far + near).long() * offsets.sign()) + buckets


class Layer(nn.Module):
    def __init__(self, weights: dict[str, Tensor], prefix: str, heads: int, epsilon: float) -> None:
        super().__init__()
        inner, width = weights[f"{prefix}intermediate.dense.weight"].shape
        self.head_width, self.dropout = width // heads, nn.Dropout(DROPOUT)
        self.qkv, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, inner), nn.Linear(inner, width)
        self.mix_norm, self.down_norm = nn.LayerNorm(width, epsilon), nn.LayerNorm(width, epsilon)
        suffix = "_proj" if f"{prefix}attention.self.key_proj.bias" in weights else ""
        origins = {
            "qkv": [f"attention.self.{name}{suffix}" for name in ("query", "key", "value")],
            "mix": ["attention.output.dense"],
            "mix_norm": ["attention.output.LayerNorm"],
            "up": ["intermediate.dense"],
            "down": ["output.dense"],
            "down_norm": ["output.LayerNorm"],
        }
        self.load_state_dict(
            {
                f"{part}.{kind}": torch.cat([weights[f"{prefix}{name}.{kind}"] for name in names])
                for part, names in origins.items()
                for kind in ("weight", "bias")
            }
        )

    @property
    def heads(self) -> int:
        return self.mix.in_features // self.head_width

    def position_projections(self, relative: Tensor) -> Tensor:
        """Queries and keys of the relative positions, as [2, heads, head width, offsets]."""
        width = 2 * self.mix.in_features
        projected = functional.linear(relative, self.qkv.weight[:width], self.qkv.bias[:width])
        return projected.view(len(relative), 2, self.heads, -1).permute(1, 2, 3, 0)

    def forward(self, hidden: Tensor, padding: Tensor, relative: Tensor | None) -> Tensor:
        batch, length, _ = hidden.shape
        query, key, value = self.qkv(hidden).view(batch, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        if relative is None:
            # In bfloat16 the fused kernel takes a third of a training step on short windows.
            with torch.autocast("cpu", enabled=False):
                attended = functional.scaled_dot_product_attention(query.float(), key.float(), value.float(), padding)
        else:
            position_query, position_key = self.position_projections(relative)
            steps = torch.arange(length)
            offsets = (steps[:, None] - steps + length - 1).expand(batch, self.heads, -1, -1)
            scores = query @ key.mT + torch.einsum("bhtd,hdr->bhtr", query, position_key).gather(3, offsets)
            scores = scores + torch.einsum("bhtd,hdr->bhtr", key, position_query).gather(3, offsets.mT).mT
            attended = (scores / math.sqrt(3 * query.shape[-1]) + padding).softmax(-1) @ value
        mixed = self.mix(attended.transpose(1, 2).flatten(2))
        hidden = self.mix_norm(hidden + self.dropout(mixed))
        fed = self.down(functional.gelu(self.up(hidden)))
        output: Tensor = self.down_norm(hidden + self.dropout(fed))
        return output


class Encoder(nn.Module):
    """Maps windows to named outputs at their positions. The word embeddings and `frozen` lowest layers stay fixed."""

    relative: Tensor | None
    absolute: Tensor | None

    def __init__(self, base: str, outputs: dict[str, int], marks: int, frozen: int = 0, piece_dropout: float = 0):
        super().__init__()
        config, weights = pretrained(base)
        width, epsilon = config["hidden_size"], config["layer_norm_eps"]
        self.vocabulary, self.outputs, self.piece_dropout = vocabulary(VOCABULARIES[base]), outputs, piece_dropout
        self.base, self.dropout = base, nn.Dropout(DROPOUT)
        self.marks = nn.Parameter(torch.zeros(marks, width), requires_grad=marks > 1)
        self.norm = nn.LayerNorm(width, epsilon).requires_grad_(not frozen)
        self.norm.load_state_dict({kind: weights[f"embeddings.LayerNorm.{kind}"] for kind in ("weight", "bias")})
        self.layers = nn.ModuleList(
            Layer(weights, f"encoder.layer.{i}.", config["num_attention_heads"], epsilon).requires_grad_(i >= frozen)
            for i in range(config["num_hidden_layers"])
        )
        self.projection = nn.Linear(width, sum(outputs.values()))
        if config.get("relative_attention"):
            norm = weights["encoder.LayerNorm.weight"], weights["encoder.LayerNorm.bias"]
            table = functional.layer_norm(weights["encoder.rel_embeddings.weight"], (width,), *norm, epsilon)
            self.relative = table[_relative_rows(config["position_buckets"], config["max_position_embeddings"])]
            self.absolute = None
        else:
            table = weights["embeddings.position_embeddings.weight"][:MAX_PIECES]
            self.relative, self.absolute = None, table + weights["embeddings.token_type_embeddings.weight"][0]

    def without_dropout(self) -> Self:
        """A recipe that sees each example once needs none, and on a CPU it is slow."""
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0
        return self

    def forward(self, windows: Sequence[Window]) -> dict[str, Tensor]:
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
        relative = None if self.relative is None else self.relative[MAX_PIECES - length : MAX_PIECES + length - 1]
        return [hidden := layer(hidden, padding, relative) for layer in self.layers]

    def project(self, hidden: Tensor, windows: Sequence[Window]) -> dict[str, Tensor]:
        chosen = hidden[torch.arange(len(windows))[:, None], padded([window.positions for window in windows], 0)]
        projected = self.projection(self.dropout(chosen)).float()
        return dict(zip(self.outputs, projected.split(list(self.outputs.values()), -1), strict=True))


def padded(rows: Sequence[Sequence[int]], filler: int) -> Tensor:
    longest = max(map(len, rows))
    return torch.tensor([[*row, *[filler] * (longest - len(row))] for row in rows])
