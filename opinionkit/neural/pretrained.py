"""Pretrained BERT and DeBERTa encoders from huggingface.co, as plain arrays."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from opinionkit.errors import ModelError
from opinionkit.files import replacing
from opinionkit.neural.network import Floats
from opinionkit.neural.registry import Base
from opinionkit.neural.runtime import disable_hub_telemetry
from opinionkit.neural.vocabulary import MAX_PIECES


class Affine(NamedTuple):
    """The parameters of a linear layer or of a layer norm."""

    weight: Floats
    bias: Floats


class LayerWeights(NamedTuple):
    """One transformer layer. `qkv` stacks the query, key and value projections."""

    qkv: Affine
    mix: Affine
    mix_norm: Affine
    up: Affine
    down: Affine
    down_norm: Affine


@dataclass
class EncoderWeights:
    """An encoder without its word embeddings. It has absolute positions or relative ones."""

    norm: Affine
    layers: list[LayerWeights]
    head_width: int
    epsilon: float
    absolute: Floats | None = None
    relative: Floats | None = None
    """The embedding of each offset from -(MAX_PIECES - 1) up."""


def download(base: Base, name: str) -> Path:
    """One file of a base model at its pinned revision, from the hub's cache or else from huggingface.co."""
    disable_hub_telemetry()
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(base.name, name, revision=base.revision))
    except Exception as error:  # the hub's client raises errors of several unrelated libraries
        raise ModelError(f"cannot download {base.name} from huggingface.co ({type(error).__name__})") from error


def _relative_rows(buckets: int, longest: int) -> NDArray[np.int64]:
    """DeBERTa's embedding row for each offset from -(MAX_PIECES - 1) up: exact when near, logarithmic when far."""
    offsets, near = np.arange(-MAX_PIECES + 1, MAX_PIECES), buckets // 2
    far = np.ceil(np.log(np.abs(offsets).clip(near) / near) / math.log((longest - 1) / near) * (near - 1))
    return np.asarray(np.where(np.abs(offsets) <= near, offsets, (far + near) * np.sign(offsets)) + buckets, np.int64)


class Pretrained:
    """A base model's configuration and weights, downloaded if need be."""

    def __init__(self, base: Base) -> None:
        from safetensors.numpy import load_file

        self.base = base
        self.config: dict[str, Any] = json.loads(download(base, "config.json").read_bytes())
        arrays = load_file(download(base, "model.safetensors"))
        self._arrays: dict[str, Floats] = {name.removeprefix("deberta."): array for name, array in arrays.items()}

    def affine(self, *names: str) -> Affine:
        """The named layers' parameters, stacked."""
        return Affine(*(np.concatenate([self._arrays[f"{name}.{kind}"] for name in names]) for kind in Affine._fields))

    def embeddings(self, kind: str) -> Floats:
        """The table of word, position or token_type embeddings."""
        return self._arrays[f"embeddings.{kind}_embeddings.weight"]

    def _layer(self, index: int) -> LayerWeights:
        prefix, suffix = f"encoder.layer.{index}.", "_proj" if self.config.get("relative_attention") else ""
        rest = "attention.output.dense attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm"
        qkv = self.affine(*(f"{prefix}attention.self.{name}{suffix}" for name in ("query", "key", "value")))
        return LayerWeights(qkv, *(self.affine(prefix + name) for name in rest.split()))

    def encoder(self) -> EncoderWeights:
        """The layers, with the position embeddings as they reach them."""
        config = self.config
        layers = [self._layer(index) for index in range(config["num_hidden_layers"])]
        head_width = config["hidden_size"] // config["num_attention_heads"]
        weights = EncoderWeights(self.affine("embeddings.LayerNorm"), layers, head_width, config["layer_norm_eps"])
        if config.get("relative_attention"):
            table, norm = self._arrays["encoder.rel_embeddings.weight"].astype("f"), self.affine("encoder.LayerNorm")
            table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + weights.epsilon)
            rows = _relative_rows(config["position_buckets"], config["max_position_embeddings"])
            weights.relative = (table * norm.weight + norm.bias)[rows]
        else:
            weights.absolute = self.embeddings("position")[:MAX_PIECES] + self.embeddings("token_type")[0]
        return weights

    def write_vocabulary(self, folder: Path, kept_pieces: int | None = None) -> None:
        """Write the tokenizer and int8 embeddings. DeBERTa's pieces are in order of frequency, so they can be cut."""
        tokenizer = json.loads(download(self.base, "tokenizer.json").read_bytes())
        tokenizer.update(truncation=None, padding=None, post_processor=None)
        rows = self.embeddings("word")
        if kept_pieces and tokenizer["model"]["type"] == "Unigram":
            pieces = tokenizer["model"]["vocab"]
            kept = [i for i, (text, _) in enumerate(pieces) if i < kept_pieces or (len(text) == 1 and text < "\u0250")]
            tokenizer["model"]["vocab"] = [pieces[i] for i in kept]
            tokenizer["added_tokens"] = [token for token in tokenizer["added_tokens"] if token["id"] < kept_pieces]
            rows = rows[kept]
        scales = (np.abs(rows).max(axis=1, keepdims=True).astype(np.float32) / 127).clip(1e-9)
        with replacing(folder / f"{self.base.vocabulary}.tokenizer.json") as scratch:
            scratch.write_text(json.dumps(tokenizer, separators=(",", ":")))
        with replacing(folder / f"{self.base.vocabulary}.embeddings.npz") as scratch:
            np.savez(scratch, rows=np.round(rows / scales).astype(np.int8), scales=scales)
