"""op-tally sides and sample."""

import csv
import io
import random

import numpy as np
import pytest
from helpers import lines, shell, sided, stated, through

from opinionkit import InputError, RecordError, draw_sample, tabulate
from opinionkit.tally.estimates import Sums, prediction_powered, wilson

CLAIM = ["Zoos should be closed"]
SIDES = ["for", "against", None]


def biased(count, rng):
    """Posts with their true side, from a classifier that often takes "against" for "for"."""
    for number in range(count):
        truth = rng.choices(SIDES, [0.35, 0.55, 0.1])[0]
        side = "for" if truth == "against" and rng.random() < 0.3 else truth
        chance = rng.uniform(0.5, 0.8) if side != truth else rng.uniform(0.7, 1)
        probabilities = {name: chance if name == side else (1 - chance) / 2 for name in SIDES[:2]}
        yield sided(side, CLAIM, id=f"p{number}", probabilities=probabilities), truth


def test_counted_shares_have_every_side_and_say_that_they_are_not_corrected():
    posts = [sided("Kobo", ["Kobo", "Nook", "Kindle"])] * 3 + [sided(None, ["kindle", "kobo", "nook"])]
    rows = through("op-tally sides --format jsonl", posts)
    assert [(row["side"], row["count"], row["share"], row["corrected"]) for row in rows] == [
        ("Kindle", 0, 0, False),
        ("Kobo", 3, 0.75, False),
        ("Nook", 0, 0, False),
        (None, 1, 0.25, False),
    ]
    assert (rows[1]["low"], rows[1]["high"]) == (0.3006, 0.9544)
    assert rows == tabulate("sides", posts)
    assert b"do not allow for its errors" in shell("op-tally sides", posts).stdout
    assert b",no side,1,0.25," in shell("op-tally sides --format csv", posts).stdout


@pytest.mark.peer
def test_the_estimator_is_that_of_ppi_python():
    from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

    posts = list(biased(600, random.Random(0)))
    predicted = np.array([[*(given := post["probabilities"].values()), 1 - sum(given)] for post, _ in posts])
    labels = np.array([[truth == side for side in SIDES] for _, truth in posts[:100]], float)
    arrays = labels, predicted[:100], predicted[100:]
    sums = [
        Sums(rest.sum(), rest @ rest, own.sum(), own @ own, label.sum(), label @ own)
        for label, own, rest in zip(*(each.T for each in arrays), strict=True)
    ]
    share, variance = np.array(prediction_powered(sums, 100, 500)).T
    low, high = ppi_mean_ci(*arrays, alpha=0.05)
    assert share == pytest.approx(ppi_mean_pointestimate(*arrays), abs=1e-6)
    assert 2 * 1.959964 * np.sqrt(variance) == pytest.approx(high - low, abs=1e-6)
    labelled = [post | {"gold": {"side": truth}} for post, truth in posts[:100]]
    rows = tabulate("sides", labelled + [post for post, _ in posts[100:]])
    assert [row["share"] for row in rows] == pytest.approx(share, abs=1e-4)
    assert [row["low"] for row in rows] + [row["high"] for row in rows] == pytest.approx([*low, *high], abs=0.02)


def test_intervals_hold_the_truth_and_beat_the_labels_alone():
    rng = random.Random(1)
    posts = list(biased(600, rng))
    truth = sum(side == "against" for _, side in posts) / len(posts)
    assert tabulate("sides", [post for post, _ in posts])[1]["high"] < truth
    held, widths = 0, []
    for _ in range(60):
        rng.shuffle(posts)
        labelled = [post | {"gold": {"side": side}} for post, side in posts[:100]]
        row = tabulate("sides", labelled + [post for post, _ in posts[100:]])[1]
        held += row["low"] <= truth <= row["high"]
        widths.append(row["high"] - row["low"])
    alone = wilson(truth, 100)
    assert held >= 56
    assert np.mean(widths) < 0.9 * (alone.high - alone.low)


def test_labels_that_are_no_random_sample_are_warned_of():
    posts = [
        post | {"gold": {"side": side}} if post["side"] is None else post
        for post, side in biased(400, random.Random(2))
    ]
    assert "do not look like a random sample" in shell("op-tally sides", posts).errors


def test_a_group_with_few_labels_is_marked():
    posts = [sided("Kobo", place="a", gold={"side": "Kindle"})] * 10 + [sided("Kobo", place=name) for name in "ab"]
    rows = tabulate("sides", posts, by=["Place"])
    assert [(row["Place"], row["share"], row["corrected"]) for row in rows[::3]] == [("a", 1, True), ("b", 0, False)]
    assert shell("op-tally sides --by place", posts).stdout.count(b" *\n") == 3


def test_a_sample_comes_back_from_a_spreadsheet_that_changed_its_ids(tmp_path):
    ids = ["007", 8, "1234567890123456789", "1234567890123456790", "-x", None]
    posts = [sided("Kobo", id=each, text=f"=post {number}") for number, each in enumerate(ids)]
    rows = list(csv.DictReader(io.StringIO(shell("op-tally sample", posts).stdout.decode())))
    assert {(row["side"], row["choices"]) for row in rows} == {("", "Kindle | Kobo | none")}
    with open(tmp_path / "labels.csv", "w", newline="") as saved:
        writer = csv.DictWriter(saved, rows[0], delimiter=";")
        writer.writeheader()
        for row in rows:
            changed = f"{float(row['id']):.6G}" if row["id"].isdigit() else row["id"]
            writer.writerow(row | {"id": changed, "side": "none" if row["id"] == "007" else "KINDLE "})
    found = through("op-tally sides --labels labels.csv --format jsonl", posts, cwd=tmp_path)
    assert [(row["share"], row["labelled"]) for row in found] == [(0.8333, 6), (0, 6), (0.1667, 6)]


def test_a_sample_is_drawn_for_each_debate_and_grows():
    posts = [sided(None, topics, id=number) for number in range(50) for topics in (CLAIM, ["A1", "B2"])]
    small, large, other = draw_sample(posts, 5), draw_sample(posts, 8), draw_sample(posts, 5, seed=1)
    assert len(small) == 10
    assert small == large[:5] + large[8:13] != other


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,side\np,\n", "no row has a label"),
        ("id,vote\np,Kobo\n", 'no column is called "side"'),
        ("key,side\np,Kobo\n", 'a column called "id"'),
        ("id,side\nq,Kobo\n", "no row has the id"),
        ("id,side\np,Nook\n", r"labels.csv:2: .*Nook"),
        ("id,side\np,Kobo\np,Kindle\n", "labels.csv:3: the id p has another label"),
        ("id,side\n1.2E+18,Kobo\n", "rounded the id"),
    ],
)
def test_bad_labels_are_named(content, message, tmp_path):
    (tmp_path / "labels.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        tabulate("sides", [sided("Kobo", id="p")], labels=tmp_path / "labels.csv")


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"text": "Hello"}, "run op-side first"),
        (sided("Nook"), "Nook"),
        (sided("Kobo", gold={"side": "Nook"}), "Nook"),
        (sided("Kobo", probabilities=[1]), "probabilities"),
        (sided("Kobo", probabilities={"Kobo": 0.9, "Kindle": 0.9}), "more than 1"),
    ],
)
def test_bad_records(record, message):
    with pytest.raises(RecordError, match=message):
        tabulate("sides", [record])


def test_a_parse_changes_no_count_and_no_digit_of_a_group():
    post = stated(["+Kobo"], side="Kobo", thread=2**70)
    bare = {name: value for name, value in post.items() if name not in ("sentences", "opinions")}
    rows = through("op-tally sides --format jsonl --by thread", [post])
    assert rows == through("op-tally sides --format jsonl --by thread", [bare])
    assert [(row["thread"], row["side"]) for row in rows if row["count"]] == [(str(2**70), "Kobo")]


def test_a_field_of_the_users_own_called_sentences_can_group():
    rows = through("op-tally sides --format jsonl --by Sentences", [sided("Kobo", sentences=3)])
    assert {row["Sentences"] for row in rows} == {"3"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "a", "side": null, "sentences": [{]}', "broken JSON at column 44"),
        (b'{"text": "caf\xe9", "side": null}', "not UTF-8"),
        (b'{"caf\xe9": 1, "text": "a", "side": null}', "not UTF-8"),
        (b'{"text": "a", "side": null, "opinions": ' + b"[" * 10**6 + b"]" * 10**6 + b"}", "broken JSON"),
        (b"[1]", "not a JSON object"),
    ],
    ids=["syntax", "value", "name", "depth", "array"],
)
def test_a_bad_line_is_named_and_the_rest_counted(line, cause):
    done = shell("op-tally sides --format csv", lines([sided("Kobo")]) + line, status=1)
    assert cause in done.errors
    assert b"Kobo,1,1.0" in done.stdout
