"""Write a trained model as one int8 ONNX file: a fused graph for one window, with the small heads as metadata."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from opinionkit.files import replacing
from opinionkit.neural.network import FORMAT_VERSION, METADATA_KEY
from opinionkit.neural.vocabulary import MAX_PIECES
from opinionkit.training.encoder import Encoder, Layer

# Seven bits, because processors without VNNI overflow on sums of full eight-bit products.
WEIGHT_LIMIT = 63
_FUSED = "com.microsoft"
_EXACT_OFFSETS = 16
_FAR_BUCKETS = 16


def _offset_buckets() -> Tensor:
    """Far offsets have nearly the same embedding, so they share their mean, and fewer need scoring."""
    offsets = torch.arange(-MAX_PIECES + 1, MAX_PIECES)
    far = _EXACT_OFFSETS * (MAX_PIECES / _EXACT_OFFSETS) ** (torch.arange(_FAR_BUCKETS) / _FAR_BUCKETS)
    starts = torch.cat([torch.arange(1, _EXACT_OFFSETS), far.long()])
    return len(starts) + offsets.sign() * torch.searchsorted(starts, offsets.abs(), right=True)


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def constant(self, value: Tensor | Sequence[int]) -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else np.array(value, np.int64)
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def nodes_with(self, outputs: int, operator: str, *inputs: str, **attributes: Any) -> list[str]:
        names = [f"n{len(self.nodes)}_{i}" for i in range(outputs)]
        self.nodes.append(helper.make_node(operator, inputs, names, **attributes))
        return names

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        return self.nodes_with(1, operator, *inputs, **attributes)[0]

    def linear(self, hidden: str, layer: nn.Linear) -> str:
        scale = layer.weight.abs().amax(1).clamp(min=1e-9) / WEIGHT_LIMIT
        weight = self.constant((layer.weight.T / scale).round().to(torch.int8).contiguous())
        inputs = hidden, weight, self.constant(scale), "", self.constant(layer.bias)
        return self.node("DynamicQuantizeMatMul", *inputs, domain=_FUSED)

    def add_and_norm(self, first: str, second: str, norm: nn.LayerNorm) -> str:
        # Four times as fast as the fused SkipLayerNormalization, which is not vectorised.
        inputs = self.node("Add", first, second), self.constant(norm.weight), self.constant(norm.bias)
        return self.node("LayerNormalization", *inputs, epsilon=norm.eps)

    def position_scores(self, content: str, table: Tensor, buckets: str) -> str:
        """One of DeBERTa's two position terms. The table is projected here, once, and not for each window."""
        members = nn.functional.one_hot(_offset_buckets()).float()
        by_head = self.node("Reshape", content, self.constant([1, -1, *table.shape[:2]]))
        by_bucket = self.constant(table @ members / members.sum(0))
        scores = self.node("MatMul", self.node("Transpose", by_head, perm=[0, 2, 1, 3]), by_bucket)
        return self.node("GatherElements", scores, buckets, axis=3)

    def layer(self, hidden: str, layer: Layer, relative: Tensor | None, buckets: list[str]) -> str:
        query, key, value = self.nodes_with(3, "Split", self.linear(hidden, layer.qkv), axis=2)
        scale = (layer.head_width * (1 if relative is None else 3)) ** -0.5
        bias = []
        if relative is not None:
            buckets = [self.node("Expand", each, self.constant([1, layer.heads, 1, 1])) for each in buckets]
            position_query, position_key = layer.position_projections(relative) * scale
            from_key = self.node("Transpose", self.position_scores(key, position_query, buckets[1]), perm=[0, 1, 3, 2])
            bias = ["", "", self.node("Add", self.position_scores(query, position_key, buckets[0]), from_key)]
        attended = self.node(
            "MultiHeadAttention", query, key, value, *bias, num_heads=layer.heads, scale=scale, domain=_FUSED
        )
        hidden = self.add_and_norm(self.linear(attended, layer.mix), hidden, layer.mix_norm)
        widened = self.node("Gelu", self.linear(hidden, layer.up), domain=_FUSED)
        return self.add_and_norm(self.linear(widened, layer.down), hidden, layer.down_norm)

    def relative_buckets(self, length: str) -> list[str]:
        """For each pair of pieces, the bucket of their offset: by query and key, and by key and query."""
        steps = self.node("Slice", self.constant(range(MAX_PIECES)), self.constant([0]), length)
        rows = self.node("Unsqueeze", self.node("Add", steps, self.constant([MAX_PIECES - 1])), self.constant([1]))
        grid = self.node("Gather", self.constant(_offset_buckets()), self.node("Sub", rows, steps))
        return [grid, self.node("Transpose", grid)]


def _graph(encoder: Encoder) -> onnx.GraphProto:
    graph = _Graph()
    layers = [layer for layer in encoder.layers if isinstance(layer, Layer)]
    length = graph.node("Shape", "embedded", start=1, end=2)
    hidden, buckets = "embedded", []
    if encoder.absolute is not None:
        hidden = graph.node(
            "Add", hidden, graph.node("Slice", graph.constant(encoder.absolute), graph.constant([0]), length)
        )
    if encoder.relative is not None:
        buckets = graph.relative_buckets(length)
    norm = graph.constant(encoder.norm.weight), graph.constant(encoder.norm.bias)
    hidden = graph.node("LayerNormalization", hidden, *norm, epsilon=encoder.norm.eps)
    for layer in layers:
        hidden = graph.layer(hidden, layer, encoder.relative, buckets)
    projected = graph.linear(graph.node("Gather", hidden, "positions", axis=1), encoder.projection)
    inputs = [
        helper.make_tensor_value_info("embedded", TensorProto.FLOAT, [1, "pieces", encoder.projection.in_features]),
        helper.make_tensor_value_info("positions", TensorProto.INT64, ["outputs"]),
    ]
    output = helper.make_tensor_value_info(projected, TensorProto.FLOAT, None)
    return helper.make_graph(graph.nodes, "encoder", inputs, [output], graph.constants)


@torch.no_grad()
def export(model: nn.Module, output: Path, kind: str, details: dict[str, Any]) -> None:
    encoder = model.encoder
    assert isinstance(encoder, Encoder)
    heads = {name: value for name, value in model.named_parameters() if not name.startswith("encoder.")}
    metadata = details | {
        "version": FORMAT_VERSION,
        "kind": kind,
        "vocabulary": encoder.vocabulary.name,
        "outputs": encoder.outputs,
        "arrays": {
            name: value.double().round(decimals=5).tolist()
            for name, value in (heads | {"marks": encoder.marks}).items()
        },
    }
    operator_sets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    saved = helper.make_model(_graph(encoder), opset_imports=operator_sets, ir_version=8)
    helper.set_model_props(saved, {METADATA_KEY: json.dumps(metadata, separators=(",", ":"))})
    with replacing(output) as scratch:
        scratch.write_bytes(saved.SerializeToString())
