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
from opinionkit.training.encoder import Encoder, Layer

# Seven bits, because processors without VNNI overflow on sums of full eight-bit products.
WEIGHT_LIMIT = 63
_FUSED = "com.microsoft"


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

    def quantized(self, weight: Tensor, axis: int, limit: int) -> tuple[str, Tensor]:
        scale = weight.abs().amax(axis, keepdim=True).clamp(min=1e-9) / limit
        return self.constant((weight / scale).round().to(torch.int8).contiguous()), scale

    def linear(self, hidden: str, layer: nn.Linear) -> str:
        weight, scale = self.quantized(layer.weight.T, 0, WEIGHT_LIMIT)
        inputs = hidden, weight, self.constant(scale[0]), "", self.constant(layer.bias)
        return self.node("DynamicQuantizeMatMul", *inputs, domain=_FUSED)

    def add_and_norm(self, first: str, second: str, norm: nn.LayerNorm) -> str:
        # Four times as fast as the fused SkipLayerNormalization, which is not vectorised.
        inputs = self.node("Add", first, second), self.constant(norm.weight), self.constant(norm.bias)
        return self.node("LayerNormalization", *inputs, epsilon=norm.eps)

    def position_scores(self, content: str, table: Tensor, offsets: str) -> str:
        """One of DeBERTa's two position terms. The table is projected here, once, and not for each window."""
        stored, scale = self.quantized(table, 2, WEIGHT_LIMIT)
        whole = self.node("Mul", self.node("Cast", stored, to=TensorProto.FLOAT), self.constant(scale))
        needed = self.node("Slice", whole, "first_offset", "last_offset", self.constant([2]))
        by_head = self.node("Reshape", content, self.constant([1, -1, *table.shape[:2]]))
        scores = self.node("MatMul", self.node("Transpose", by_head, perm=[0, 2, 1, 3]), needed)
        return self.node("GatherElements", scores, offsets, axis=3)

    def layer(self, hidden: str, layer: Layer, relative: Tensor | None, offsets: list[str]) -> str:
        query, key, value = self.nodes_with(3, "Split", self.linear(hidden, layer.qkv), axis=2)
        scale = (layer.mix.in_features / layer.heads * (1 if relative is None else 3)) ** -0.5
        bias = []
        if relative is not None:
            position_query, position_key = layer.position_projections(relative) * scale
            from_key = self.node("Transpose", self.position_scores(key, position_query, offsets[1]), perm=[0, 1, 3, 2])
            bias = ["", "", self.node("Add", self.position_scores(query, position_key, offsets[0]), from_key)]
        attended = self.node(
            "MultiHeadAttention", query, key, value, *bias, num_heads=layer.heads, scale=scale, domain=_FUSED
        )
        hidden = self.add_and_norm(self.linear(attended, layer.mix), hidden, layer.mix_norm)
        widened = self.node("Gelu", self.linear(hidden, layer.up), domain=_FUSED)
        return self.add_and_norm(self.linear(widened, layer.down), hidden, layer.down_norm)

    def relative_offsets(self, length: str, middle: int, heads: int) -> list[str]:
        """For each pair of pieces, its column in the slice of a position table that the window needs."""
        self.nodes.append(helper.make_node("Sub", [self.constant([middle + 1]), length], ["first_offset"]))
        self.nodes.append(helper.make_node("Add", [self.constant([middle]), length], ["last_offset"]))
        steps = self.node("Slice", self.constant(range(middle + 1)), self.constant([0]), length)
        shifted = self.node("Add", steps, self.node("Sub", length, self.constant([1])))
        grid = self.node("Sub", self.node("Unsqueeze", shifted, self.constant([1])), steps)
        shape = self.constant([1, heads, 1, 1])
        return [self.node("Expand", each, shape) for each in (grid, self.node("Transpose", grid))]


def _graph(encoder: Encoder) -> onnx.GraphProto:
    graph = _Graph()
    layers = [layer for layer in encoder.layers if isinstance(layer, Layer)]
    length = graph.node("Shape", "embedded", start=1, end=2)
    hidden, offsets = "embedded", []
    if encoder.absolute is not None:
        hidden = graph.node(
            "Add", hidden, graph.node("Slice", graph.constant(encoder.absolute), graph.constant([0]), length)
        )
    if encoder.relative is not None:
        offsets = graph.relative_offsets(length, len(encoder.relative) // 2, layers[0].heads)
    norm = graph.constant(encoder.norm.weight), graph.constant(encoder.norm.bias)
    hidden = graph.node("LayerNormalization", hidden, *norm, epsilon=encoder.norm.eps)
    for layer in layers:
        hidden = graph.layer(hidden, layer, encoder.relative, offsets)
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
