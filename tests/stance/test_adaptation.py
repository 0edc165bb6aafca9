import json

import pytest
from helpers import TOPICS, shell, stated, through

DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]
DEBATES = [
    (TOPICS, {"lake": "Kobo", "mill": "Kindle", "station": None}),
    (["Zoos should close"], {"lake": "against", "mill": None, "station": "for"}),
    (["Tern", "Dahon", "Strida"], {"lake": "Tern", "mill": "Strida", "station": "Dahon", "pub": None}),
]


def posts(openings, days):
    return [
        {"text": f"{opening} at the {place} on {day}.", "topics": topics, "gold": {"side": side}}
        for topics, sides in DEBATES
        for place, side in sides.items()
        for opening in openings
        for day in days
    ]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapted")
    return folder, shell("op-train side -o mine.json", posts(["We met", "They sang", "I ate"], DAYS), cwd=folder).errors


def test_one_file_learns_several_debates_with_neither_as_a_class(trained):
    records = through("op-side --model mine.json", posts(["We met"], ["Sunday"]), cwd=trained[0])
    assert [each["side"] for each in records] == [each["gold"]["side"] for each in records]
    assert "lake" in [each["text"] for each in records[0]["evidence"] if each["kind"] == "word"]


def test_it_prints_each_debates_cross_validated_score(trained):
    assert "Kindle vs Kobo, 54 labels, cross-validated: accuracy 33.3 before and 100.0 after" in trained[1]
    assert len(trained[1].splitlines()) == len(DEBATES)


def test_other_debates_are_left_as_they_were(trained):
    post = [{"text": "I love tea by the lake.", "topics": ["tea", "coffee"]}]
    (mine,), (shipped,) = through("op-side --model mine.json", post, cwd=trained[0]), through("op-side", post)
    assert mine == shipped | {"made_with": mine["made_with"]}


def test_a_model_refuses_another_reader(trained):
    saved = json.loads((trained[0] / "mine.json").read_text())
    (trained[0] / "other.json").write_text(json.dumps(saved | {"reader": "0" * 12}))
    assert "another reader" in shell("op-side --model other.json", cwd=trained[0], status=1).errors


def test_a_failed_training_leaves_the_old_model(tmp_path):
    (tmp_path / "mine.json").write_text("old")
    post = stated(["+Kobo"], gold={"side": "Kobo"})
    assert "File too large" in shell("ulimit -f 0; op-train side -o mine.json", [post], cwd=tmp_path, status=1).errors
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("mine.json", "old")]
