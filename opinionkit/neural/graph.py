"""Writing an encoder as one int8 ONNX file: a fused graph for one window, with the small heads as metadata."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from opinionkit.files import replacing
from opinionkit.neural.inputs import OFFSET_BUCKETS
from opinionkit.neural.network import FORMAT_VERSION, METADATA_KEY, Floats
from opinionkit.neural.pretrained import Affine, EncoderWeights, LayerWeights
from opinionkit.neural.vocabulary import MAX_PIECES

# Seven bits, because processors without VNNI overflow on sums of full eight-bit products.
_WEIGHT_LIMIT = 63
_FUSED = "com.microsoft"


def bucket_embeddings(relative: Floats) -> Floats:
    """The mean embedding of the offsets in each bucket."""
    members = np.eye(OFFSET_BUCKETS.max() + 1, dtype=np.float32)[OFFSET_BUCKETS]
    return np.asarray((members / members.sum(0)).T @ relative)


class _Graph:
    def __init__(self, encoder: EncoderWeights, scales_rows: bool) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self._encoder, self._scales_rows = encoder, scales_rows

    def constant(self, value: NDArray[Any] | Sequence[int]) -> str:
        array = value if isinstance(value, np.ndarray) else np.array(value, np.int64)
        array = array.astype(np.float32) if array.dtype.kind == "f" else array
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def nodes_with(self, outputs: int, operator: str, *inputs: str, **attributes: Any) -> list[str]:
        names = [f"n{len(self.nodes)}_{i}" for i in range(outputs)]
        self.nodes.append(helper.make_node(operator, inputs, names, **attributes))
        return names

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        return self.nodes_with(1, operator, *inputs, **attributes)[0]

    def linear(self, hidden: str, layer: Affine) -> str:
        weight, bias = layer.weight.astype(np.float32), self.constant(layer.bias)
        scale = np.abs(weight).max(1).clip(1e-9) / _WEIGHT_LIMIT
        packed = self.constant(np.round(weight.T / scale).astype(np.int8)), self.constant(scale)
        if not self._scales_rows:
            return self.node("DynamicQuantizeMatMul", hidden, *packed, "", bias, domain=_FUSED)
        largest = self.node("ReduceMax", self.node("Abs", hidden), axes=[-1])
        product = self.node("DynamicQuantizeMatMul", self.node("Div", hidden, largest), *packed, domain=_FUSED)
        return self.node("Add", self.node("Mul", product, largest), bias)

    def norm(self, hidden: str, norm: Affine) -> str:
        # After a plain Add, four times as fast as the fused SkipLayerNormalization, which is not vectorised.
        return self.node("LayerNormalization", hidden, *map(self.constant, norm), epsilon=self._encoder.epsilon)

    def position_scores(self, content: str, table: Floats, buckets: str) -> str:
        """One of DeBERTa's two position terms. The table is projected once, and not for each window."""
        by_head = self.node("Reshape", content, self.constant([1, -1, *table.shape[:2]]))
        scores = self.node("MatMul", self.node("Transpose", by_head, perm=[0, 2, 1, 3]), self.constant(table))
        return self.node("GatherElements", scores, buckets, axis=3)

    def layer(self, hidden: str, layer: LayerWeights, relative: Floats | None, buckets: list[str]) -> str:
        query, key, value = self.nodes_with(3, "Split", self.linear(hidden, layer.qkv), axis=2)
        head_width = self._encoder.head_width
        heads = layer.mix.weight.shape[1] // head_width
        scale = (head_width * (1 if relative is None else 3)) ** -0.5
        bias = []
        if relative is not None:
            buckets = [self.node("Expand", each, self.constant([1, heads, 1, 1])) for each in buckets]
            projected = (relative @ layer.qkv.weight.T + layer.qkv.bias) * scale
            position_query, position_key, _ = projected.reshape(-1, 3, heads, head_width).transpose(1, 2, 3, 0)
            from_key = self.node("Transpose", self.position_scores(key, position_query, buckets[1]), perm=[0, 1, 3, 2])
            bias = ["", "", self.node("Add", self.position_scores(query, position_key, buckets[0]), from_key)]
        attended = self.node(
            "MultiHeadAttention", query, key, value, *bias, num_heads=heads, scale=scale, domain=_FUSED
        )
        hidden = self.norm(self.node("Add", self.linear(attended, layer.mix), hidden), layer.mix_norm)
        widened = self.node("Gelu", self.linear(hidden, layer.up), domain=_FUSED)
        return self.norm(self.node("Add", self.linear(widened, layer.down), hidden), layer.down_norm)

    def relative_buckets(self, length: str) -> list[str]:
        """For each pair of pieces, the bucket of their offset: by query and key, and by key and query."""
        steps = self.node("Slice", self.constant(range(MAX_PIECES)), self.constant([0]), length)
        rows = self.node("Unsqueeze", self.node("Add", steps, self.constant([MAX_PIECES - 1])), self.constant([1]))
        grid = self.node("Gather", self.constant(OFFSET_BUCKETS), self.node("Sub", rows, steps))
        return [grid, self.node("Transpose", grid)]


def _graph(encoder: EncoderWeights, projection: Affine, scales_rows: bool) -> onnx.GraphProto:
    graph = _Graph(encoder, scales_rows)
    length = graph.node("Shape", "embedded", start=1, end=2)
    hidden, relative, buckets = "embedded", None, []
    if encoder.absolute is not None:
        positions = graph.node("Slice", graph.constant(encoder.absolute), graph.constant([0]), length)
        hidden = graph.node("Add", hidden, positions)
    if encoder.relative is not None:
        relative, buckets = bucket_embeddings(encoder.relative), graph.relative_buckets(length)
    hidden = graph.norm(hidden, encoder.norm)
    for layer in encoder.layers:
        hidden = graph.layer(hidden, layer, relative, buckets)
    projected = graph.linear(graph.node("Gather", hidden, "positions", axis=1), projection)
    inputs = [
        helper.make_tensor_value_info("embedded", TensorProto.FLOAT, [1, "pieces", len(encoder.norm.bias)]),
        helper.make_tensor_value_info("positions", TensorProto.INT64, ["outputs"]),
    ]
    output = helper.make_tensor_value_info(projected, TensorProto.FLOAT, None)
    return helper.make_graph(graph.nodes, "encoder", inputs, [output], graph.constants)


def write_network(
    output: Path,
    encoder: EncoderWeights,
    projection: Affine,
    arrays: Mapping[str, Floats],
    details: Mapping[str, Any],
    scales_rows: bool = False,
) -> None:
    """Write a file that `Network` loads.

    With `scales_rows` each piece's activations get an int8 scale of their own. That is slower, but a large model
    needs it: a few of its pieces have values so high that one shared scale would round the others to nothing.
    """
    rounded = {name: value.astype(float).round(5).tolist() for name, value in arrays.items()}
    metadata = {**details, "version": FORMAT_VERSION, "arrays": rounded}
    operator_sets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    saved = helper.make_model(_graph(encoder, projection, scales_rows), opset_imports=operator_sets, ir_version=8)
    helper.set_model_props(saved, {METADATA_KEY: json.dumps(metadata, separators=(",", ":"))})
    with replacing(output) as scratch:
        scratch.write_bytes(saved.SerializeToString())
