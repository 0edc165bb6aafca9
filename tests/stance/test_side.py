import pytest
from helpers import TOPICS, paired, shell, stage, stated, through

from opinionkit import Side
from opinionkit.neural.network import Network


@pytest.mark.parametrize(("holder", "counts"), [("Reviewers", False), ("I", True)])
def test_only_the_writers_own_opinions_count(holder, counts):
    record = stated([f"={holder}", "+Kindle"])
    record["opinions"][1]["source"] = {"kind": "phrase", "text": holder, "start": 0, "end": len(holder)}
    for method in ("combined", "topic"):
        (decided,) = stage("Side", method)([record])
        assert any(each["kind"] == "opinion" for each in decided["evidence"]) == counts


def test_force_chooses_and_min_confidence_abstains():
    neutral, clear = (paired(text, topics=TOPICS) for text in ("The shop opens at nine.", "The Kobo is superb."))
    assert [each["side"] for each in Side()([neutral, clear])] == [None, "Kobo"]
    assert next(Side(force=True)([neutral]))["side"] in TOPICS
    assert next(Side(min_confidence=1)([clear]))["side"] is None


@pytest.mark.parametrize(("force", "askings"), [(False, 1), (True, 2)])
def test_a_post_with_no_side_is_read_twice_only_when_it_must_get_one(force, askings, monkeypatch):
    windows, run = [], Network.__call__
    record = paired("The shop opens at nine.", topics=TOPICS)
    monkeypatch.setattr(Network, "__call__", lambda self, window: windows.append(window) or run(self, window))
    next(Side(force=force)([record]))
    assert len({tuple(window.ids) for window in windows}) == askings


def test_gold_changes_nothing():
    record = paired("The Kobo is superb.", topics=TOPICS)
    first, second = stage("Side")([record | {"gold": {"side": side}} for side in TOPICS])
    assert first | {"gold": None} == second | {"gold": None}


def test_op_train_side_learns_a_forums_own_words(tmp_path):
    def post(place, day, side):
        return paired(f"We met at the {place} on {day}.", topics=TOPICS, gold={"side": side})

    days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"] * 4
    shell(
        "op-train side -o mine.json",
        [post(place, day, side) for day in days for place, side in (("lake", "Kobo"), ("mill", "Kindle"))],
        cwd=tmp_path,
    )
    unseen = [post("lake", "Sunday", None), post("mill", "Sunday", None)]
    records = through("op-side --force --model mine.json", unseen, cwd=tmp_path)
    assert [(each["side"], each["evidence"][0]["text"]) for each in records] == [("Kobo", "lake"), ("Kindle", "mill")]


def test_a_failed_training_leaves_the_old_model(tmp_path):
    (tmp_path / "mine.json").write_text("old")
    post = stated(["+Kobo"], gold={"side": "Kobo"})
    assert "File too large" in shell("ulimit -f 0; op-train side -o mine.json", [post], cwd=tmp_path, status=1).errors
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("mine.json", "old")]
