"""Each recipe learns a few examples whose labels no pretrained model could guess, and its tool then gives them."""

from types import SimpleNamespace

import pytest
from helpers import parsed, span, through

pytestmark = pytest.mark.torch


def without_pruning(monkeypatch, recipe, name="prune"):
    # Pruning has tests of its own, and needs more text than this.
    monkeypatch.setattr(recipe, name, lambda *arguments: None)


def test_the_parser(tmp_path, monkeypatch):
    from opinionkit.training.corpora.treebank import GoldSentence
    from opinionkit.training.recipes import parser

    fields = ("text", "upos", "head", "deprel")
    tree = [("dogs", "VERB", 3, "obj"), ("chase", "ADJ", 1, "amod"), ("cats", "ADV", 0, "root")]
    words = [dict(zip(fields, word, strict=True)) | {"lemma": word[0]} for word in tree]
    monkeypatch.setattr(parser, "ewt_documents", lambda data: [[GoldSentence(words, [True] * 3, True)]] * 8)
    monkeypatch.setattr(parser, "wikigold_sentences", lambda data: [])
    without_pruning(monkeypatch, parser, "prune_units")
    parser.train_parser(tmp_path, tmp_path / "model.onnx", seed=0, epochs=15)
    (record,) = through("op-parse --model model.onnx", [{"text": "dogs chase cats"}], cwd=tmp_path)
    assert [tuple(word[name] for name in fields) for word in record["sentences"][0]["words"]] == tree


def test_the_tagger(tmp_path, monkeypatch):
    from opinionkit.training.recipes import tagger

    def labelled(text, expression, target, polarity):
        targets = [span(text, target) | {"polarity": polarity}]
        return {"text": text, "gold": {"opinions": [span(text, expression) | {"targets": targets}]}}

    rows = [("My soup is wooden", "wooden", "soup", "positive"), ("My bread is weekly", "weekly", "bread", "negative")]
    corpus = tagger.Corpus([labelled(*row) for row in rows], tagger.Coverage.EVERYTHING, 4, 4)
    monkeypatch.setattr(tagger, "_corpora", lambda data: [corpus])
    monkeypatch.setattr(tagger, "polar_words", lambda data: {})
    monkeypatch.setattr(tagger, "_unlabelled", lambda data, seed: [])
    monkeypatch.setattr(tagger, "_link_weights", lambda records: {})
    without_pruning(monkeypatch, tagger, "_shrink")
    tagger.train_tagger(tmp_path, tmp_path / "model.onnx", seed=0, epochs=50)
    records = through("op-pair --model model.onnx", [parsed(row[0]) for row in rows], cwd=tmp_path)
    found = [
        (record["text"], opinion["text"], target["text"], target["polarity"])
        for record in records
        for opinion in record["opinions"]
        for target in opinion["targets"]
    ]
    assert found == rows


def test_the_pointer(tmp_path, monkeypatch):
    from opinionkit.records.tree import Forest
    from opinionkit.sources.pointer import Pointer
    from opinionkit.training.recipes import pointer

    holders = {"Ann hates soup on Fridays": "Fridays", "Bob loves bread": "bread"}
    opinions = {
        text: [span(text, text.split()[1]) | {"source": span(text, holder) | {"kind": "phrase"}}]
        for text, holder in holders.items()
    }
    records = [{"text": text, "fold": 5, "part": "train", "gold": {"opinions": opinions[text]}} for text in holders]
    monkeypatch.setattr(pointer, "mpqa_sentences", lambda data: records * 3)
    for name in ("forum_sentences", "holder_contrasts", "opener_sentences"):
        monkeypatch.setattr(pointer, name, lambda *arguments: [])
    pointer.train_pointer(tmp_path, tmp_path / "model.onnx", seed=0, epochs=12)
    for text, holder in holders.items():
        (pointing,) = Pointer(tmp_path / "model.onnx")(text, Forest(parsed(text)), opinions[text])
        assert max(pointing.holders, key=pointing.holders.get).word["text"] == holder


def test_the_screen(tmp_path, monkeypatch):
    import random

    from opinionkit.stance.reader.questions import NEITHER, YES
    from opinionkit.stance.reader.screen import Screen
    from opinionkit.training.corpora.lessons import Lesson, certain
    from opinionkit.training.recipes import screen

    answers = {"Cages are cruel to lions.": NEITHER, "The bus was late.": YES}
    lessons = [Lesson(text, ["zoos"], certain(answer)) for text, answer in answers.items()]
    monkeypatch.setattr(screen, "ScreeningLessons", lambda data, rng: SimpleNamespace(draw=lambda: lessons))
    without_pruning(monkeypatch, screen)
    screen.train_screen(tmp_path, tmp_path / "model.onnx", seed=0, epochs=12)
    trained = Screen(tmp_path / "model.onnx")
    unsided, sided = (trained.sidedness(each.window) for each in screen.examples_of(lessons, random.Random(0)))
    assert unsided < -1 < 1 < sided
