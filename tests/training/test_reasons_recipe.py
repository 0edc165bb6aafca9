"""The recipe of the reasons encoder."""

import gzip

import pytest
from helpers import lines

pytestmark = pytest.mark.torch
# The key points cut across the subjects, so the base model cannot already have them.
POINTS = {"first": ["Red apples", "Slow trains", "Old songs"], "second": ["Green apples", "Fast trains", "New songs"]}
LABELLED = [("It saves money", True), ("It is unsafe", True), ("Hello there", False), ("Many thanks", False)]


def test_the_recipe_learns_its_examples(tmp_path, monkeypatch):
    from opinionkit.reasons.embedding import Embedder
    from opinionkit.training.recipes import reasons

    records = [
        {"text": text, "topics": ["Things"], "gold": {"side": "for", "points": [point]}}
        for point, texts in POINTS.items()
        for text in texts
    ]
    (tmp_path / "points").mkdir()
    (tmp_path / "points/kpa-train.jsonl.gz").write_bytes(gzip.compress(lines(records)))
    monkeypatch.setattr(reasons, "reason_sentences", lambda data: LABELLED)
    # Pruning has tests of its own, and needs more text than this.
    monkeypatch.setattr(reasons, "prune", lambda *arguments: None)
    reasons.train_reasons(tmp_path, tmp_path / "model.onnx", seed=0, epochs=25)
    embed = Embedder(tmp_path / "model.onnx", 1)
    red, slow, green = embed(["Red apples", "Slow trains", "Green apples"])[0]
    assert red @ slow > red @ green
    assert (embed([text for text, _ in LABELLED])[1] > 0).tolist() == [label for _, label in LABELLED]
