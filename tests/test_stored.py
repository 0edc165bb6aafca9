"""What users stored with release 1.0.0 still opens. The files in stored/ were written by that release."""

import json

import numpy as np
import onnx
import pytest
from helpers import ROOT, TOPICS, loaded, shell, through

from opinionkit import RecordError, Side, read_records
from opinionkit.files import MODELS

STORED = ROOT / "tests/stored"
RECORDS = list(read_records(STORED / "records-1.0.0.jsonl"))
# What the two models beside it made of sentences that they had not learned.
HOLDERS = list(read_records(STORED / "holders-1.0.0.jsonl"))


def of_opinions(field, records):
    return [opinion.get(field) for record in records for opinion in record["opinions"]]


def test_records_are_scored_reported_and_decided_again():
    assert loaded(shell("op-eval side --json", RECORDS))[0]["metrics"]["accuracy"]["value"] == 1
    assert RECORDS[0]["text"][:20] in shell("op-report --format csv", RECORDS).stdout.decode()
    for old, new in zip(RECORDS, through("op-side", RECORDS), strict=True):
        assert (new["side"], new["opinions"]) == (old["side"], old["opinions"])
        assert new["replaced"]["evidence"] == old["evidence"]


def test_an_association_table_is_read_whole():
    assert shell("op-mine --merge table-1.0.0.jsonl", cwd=STORED).stdout == (STORED / "table-1.0.0.jsonl").read_bytes()
    decided = through("op-side --method prob --associations table-1.0.0.jsonl", RECORDS[:1], cwd=STORED)
    assert decided[0]["side"] == RECORDS[0]["side"]


def test_a_side_model_keeps_its_words():
    posts = [{"text": f"We met at the {place} on Sunday."} for place in ("lake", "mill")]
    decided = Side(topics=TOPICS, model=STORED / "side-1.0.0.json", force=True)(posts)
    assert [(each["side"], each["evidence"][0]["text"]) for each in decided] == [("Kobo", "lake"), ("Kindle", "mill")]


def test_a_sources_model_gives_the_same_holders():
    command = "op-sources --method joint --model sources-1.0.0.npz --classifier participant-1.0.0.npz"
    old, new = (
        [source and (source["kind"], source.get("start")) for source in of_opinions("source", records)]
        for records in (HOLDERS, through(command, HOLDERS, cwd=STORED))
    )
    assert new == old


def test_a_participant_model_is_carried_over_to_the_new_pointer():
    classified = through("op-classify-participant --model participant-1.0.0.npz", HOLDERS, cwd=STORED)
    old, new = (np.array(of_opinions("participant_score", records)) for records in (HOLDERS, classified))
    assert np.corrcoef(old, new)[0, 1] > 0.9
    assert ((old > 0) == (new > 0))[abs(old) > 0.5].all()


def test_a_reader_in_the_old_layout_decides_two_topics(tmp_path):
    # A real one is too large to keep here. It differs from today's in these keys alone.
    model = onnx.load(MODELS / "reader.onnx")
    details = json.loads(model.metadata_props[0].value)
    arrays = {name: details["arrays"][name] for name in ("marks", "verdict.weight", "verdict.bias")}
    old = {name: details[name] for name in ("version", "kind", "vocabulary", "outputs")} | {"arrays": arrays}
    model.metadata_props[0].value = json.dumps(old)
    onnx.save(model, tmp_path / "old.onnx")
    side = Side(reader_model=tmp_path / "old.onnx", model=STORED / "side-1.0.0.json")
    (record,) = side([{"text": "The Kobo is far nicer to hold than the Kindle.", "topics": TOPICS}])
    assert (record["side"], record["stances"]) == ("Kobo", {"Kindle": "against", "Kobo": "for"})
    with pytest.raises(RecordError, match="only two topics"):
        side.prepare({"text": "Yes.", "topics": ["Zoos should close"]})
