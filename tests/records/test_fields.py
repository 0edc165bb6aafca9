import pytest
from helpers import stage, stated

import opinionkit
from opinionkit.records.model import updated
from opinionkit.records.stage import prepared_for

SIDE = {"side": "Kindle", "probabilities": {}, "stances": {}, "confidence": 0.9, "evidence": []}


def finished():
    record = stated(["+Kindle"], **SIDE, reasons=[], mine=1)
    record["opinions"][0] |= {"conceded": False, "participant": True, "source": {"kind": "writer"}}
    return record


@pytest.mark.parametrize(
    ("tool", "stale"),
    [
        ("op-parse", {"opinions", *SIDE, "reasons"}),
        ("op-pair", {*SIDE, "reasons"}),
        ("op-concede", {*SIDE, "reasons"}),
        ("op-sources", {*SIDE, "reasons"}),
        ("op-side", {"reasons"}),
        ("op-reasons", set()),
    ],
)
def test_running_a_stage_again_retires_the_later_results_whole(tool, stale):
    before = finished()
    after = prepared_for(tool, before)
    assert before == finished()
    assert after.pop("replaced", {}) == {name: before[name] for name in stale}
    assert after == {name: value for name, value in before.items() if name not in stale}


def test_classifying_again_retires_each_opinions_source():
    (opinion,) = prepared_for("op-classify-participant", finished())["opinions"]
    assert "source" not in opinion
    assert (opinion["conceded"], opinion["replaced"]) == (False, {"source": {"kind": "writer"}})


def test_a_first_run_keeps_a_side_that_came_from_the_text():
    (record,) = stage("Parse")([{"text": "I love it.", "topics": ["Kindle"], **SIDE}])
    assert "replaced" not in record
    assert prepared_for("op-reasons", record)["side"] == "Kindle"


def test_a_users_own_field_stays_when_its_namesakes_stage_never_ran():
    assert prepared_for("op-parse", stated(["+Kindle"], confidence="high"))["confidence"] == "high"


def test_another_text_retires_the_side_and_the_message_says_what_to_do():
    (record,) = opinionkit.Parse(text_field="body")([{"text": "Old.", "body": "New.", "topics": ["a"], **SIDE}])
    assert record["replaced"] == SIDE | {"text": "Old."}
    with pytest.raises(opinionkit.RecordError, match="an earlier tool ran again; run op-side after that tool"):
        prepared_for("op-reasons", record)


def test_topics_move_to_replaced_only_when_they_change():
    assert updated({"topics": ["a"]}, topics=["a"]) == {"topics": ["a"]}
    assert updated({"topics": ["a"]}, topics=["b"]) == {"topics": ["b"], "replaced": {"topics": ["a"]}}
