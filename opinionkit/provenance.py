"""Naming the method and the model files behind a result."""

from functools import cache
from pathlib import Path

from opinionkit.files import MODELS, FilePath, fingerprint

SHIPPED = {
    "op-parse": ("parser.onnx",),
    "op-pair": ("tagger.onnx",),
    "op-classify-participant": ("participant.npz", "pointer.onnx", "quick-pointer.npz"),
    "op-sources": ("sources.npz", "speakers.npz", "participant.npz", "pointer.onnx", "quick-pointer.npz"),
    "op-side": ("reader.onnx", "screen.onnx", "side.json"),
    "op-reasons": ("reasons.onnx",),
}
"""The models that each tool loads by default."""

_BY_KIND = {Path(name).stem: MODELS / name for names in SHIPPED.values() for name in names}


def _fingerprint(file: Path) -> str:
    # A pipe cannot be read twice.
    return fingerprint(file) if file.is_file() else "unknown"


@cache
def shipped_fingerprint(kind: str) -> str:
    """The fingerprint of the shipped model of a kind."""
    return _fingerprint(_BY_KIND[kind])


def model_name(kind: str, path: FilePath | None = None) -> str:
    """The kind and the fingerprint of a user's model, or else of the shipped one: `parser@1f2e3d4c5b6a`."""
    return f"{kind}@{_fingerprint(Path(path)) if path else shipped_fingerprint(kind)}"


def signature(method: str, models: dict[str, FilePath | None]) -> str:
    """What a stage writes into `made_with`. `models` has each kind that it loaded, with the user's file if any."""
    return "+".join([method, *(model_name(kind, path) for kind, path in models.items())])
