"""Write a trained PyTorch model as an int8 ONNX file that says what it was made from."""

from pathlib import Path
from typing import Any

from torch import nn

from opinionkit.neural.graph import write_network
from opinionkit.training.corpora.files import hashes_read
from opinionkit.training.encoder import Encoder, affine_of


def export(model: nn.Module, output: Path, kind: str, details: dict[str, Any]) -> None:
    """Write `model.encoder` as the graph, and the model's other parameters and the details as its metadata."""
    encoder = model.encoder
    assert isinstance(encoder, Encoder)
    heads = {name: value for name, value in model.named_parameters() if not name.startswith("encoder.")}
    arrays = {name: value.detach().numpy() for name, value in (heads | {"marks": encoder.marks}).items()}
    identity = {
        "kind": kind,
        "base": {"name": encoder.base.name, "revision": encoder.base.revision},
        "vocabulary": encoder.vocabulary.name,
        "data": hashes_read(),
        "outputs": encoder.outputs,
    }
    write_network(output, encoder.weights(), affine_of(encoder.projection), arrays, details | identity)
