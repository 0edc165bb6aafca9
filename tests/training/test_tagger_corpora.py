"""The tagger's corpora: what each one marks, and what it leaves open."""

import gzip
import zlib

import pytest
from helpers import lines, parsed, span

from opinionkit.training.corpora import files, targets
from opinionkit.training.corpora.ruled import ruled_sentences


def write(path, records):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress(lines(records)))


def triplets(record):
    return [
        (opinion["text"], record["text"][target["start"] : target["end"]], target["polarity"])
        for opinion in record["gold"]["opinions"]
        for target in opinion["targets"]
    ]


def test_reviews_are_cut_into_sentences_and_get_their_pronouns(tmp_path):
    text = "I haven 't had it long . It is very sturdy . The lid doesn 't close ."
    opinions = [
        span(text, "very sturdy") | {"polarity": "positive", "targets": []},
        span(text, "doesn 't close")
        | {"polarity": "negative", "targets": [span(text, "lid") | {"polarity": "negative"}]},
    ]
    write(
        tmp_path / "targets/dmaste-train.jsonl.gz",
        [{"text": text, "part": "train", "gold": {"opinions": opinions}}] * 2,
    )
    assert [triplets(sentence) for sentence in targets.dmaste_sentences(tmp_path)][3:] == [
        [],
        [("sturdy", "It", "positive")],
        [("doesn't close", "lid", "negative")],
    ]


def test_labels_by_offset_are_used_only_on_the_text_that_they_were_made_for(tmp_path, monkeypatch):
    line = f"\t4:16\t{zlib.crc32(b'Seats: awful'):08x}\t-7:12 -0:5\n"
    (tmp_path / "offsets-cars.tsv").write_text("".join(name + line for name in "abcd"))
    (tmp_path / "offsets-polnear.tsv").write_text("")
    monkeypatch.setattr(files, "LABELLED", tmp_path)
    texts = {"a": "Hi. Seats: awful", "b": "Hi. Seats: awful", "c": "Hi. Seats: great"}
    for name in ("web/cars", "news/polnear-train"):
        write(tmp_path / f"{name}.jsonl.gz", [{"id": key, "text": text} for key, text in texts.items()])
    for held_out in (False, True):
        assert list(map(triplets, targets.real_sentences(tmp_path, held_out))) == [[("awful", "Seats", "negative")]]


def test_the_rules_label_only_sentences_that_they_explain():
    records = map(parsed, ["The plan is awful.", "Ann is happy.", "We fed the poor man."])
    found = ruled_sentences(records, {"awful", "happy", "poor"})
    assert list(map(triplets, found)) == [[("awful", "plan", "negative")]]


@pytest.mark.torch
def test_what_a_corpus_does_not_mark_has_no_label():
    from opinionkit.training.loop import IGNORED
    from opinionkit.training.recipes.tagger_examples import Coverage, example

    text = "Ann likes it"
    portrayed = {"text": text, "gold": {"targets": [span(text, "Ann") | {"polarity": "neutral"}]}}
    labels = example(portrayed, Coverage.SOME_PEOPLE, {}).labels
    assert (labels["expression"], labels["target"]) == ([IGNORED] * 3, [0, IGNORED, IGNORED])
    reviewed = {"text": text, "gold": {"opinions": [span(text, "likes") | {"targets": []}]}}
    labels = example(reviewed, Coverage.NOUN_TARGETS, {}).labels
    assert (labels["expression"], labels["target"]) == ([0, 1, 0], [0, 0, IGNORED])
