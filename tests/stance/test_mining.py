import random

import pytest
from helpers import lines, shell, stated, through

from opinionkit import Side, mine

CORPUS = [
    stated(["-price"], ["+Kindle", "+screen"], [], [], [], [], ["+screen", "=price"], ["+store"]),
    stated(["-Kobo"], ["+screen"]),
    stated(["+Kobo", "=Kindle"], ["+screen", "+cover"]),
    stated(["+screen"]),
]


def pair_row(rows, target, polarity):
    return next((row for row in rows if row.get("target") == target and row["polarity"] == polarity), None)


def test_the_probabilities_are_those_counted_here():
    rows = through("op-mine", CORPUS)
    # "+screen" stands twice near "+Kindle", and once near each of "-Kobo", "+Kobo" and "=Kindle".
    assert pair_row(rows, "screen", "positive")["probabilities"] == {
        "Kindle": {"positive": 2 / 5, "negative": 0, "neutral": 1 / 5},
        "Kobo": {"positive": 1 / 5, "negative": 1 / 5, "neutral": 0},
    }
    assert pair_row(rows, "price", "neutral")["counts"]["Kindle"]["positive"] == 1
    assert pair_row(rows, "price", "negative") is None, "it comes before the anchor"
    assert pair_row(rows, "store", "positive") is None, "it is six sentences after"
    assert pair_row(through("op-mine --window 6", CORPUS), "store", "positive")


def test_the_papers_equations():
    table = mine(CORPUS)
    (record,) = Side("prob", associations=table)([stated(["+screen", "+screen"])])
    assert [(each["side"], each["weight"]) for each in record["evidence"]] == [("Kindle", 0.6)] * 2 + [
        ("Kobo", 0.2)
    ] * 2
    conceded = stated(["+screen"])
    conceded["opinions"][0]["conceded"] = True
    assert next(Side("prob", associations=table)([conceded]))["side"] == "Kobo"
    # "store" shares a document only with Kindle.
    assert [each["side"] for each in Side("pmi", associations=table)([stated(["-store"]), stated(["+moon"])])] == [
        "Kobo",
        None,
    ]
    assert next(Side("topic")([stated(["-store"])]))["side"] is None


def test_merged_shards_are_exactly_one_run(tmp_path):
    rng = random.Random(0)
    debates = [["Kindle", "Kobo"], ["kobo", ["Kindle", "Paperwhite"]], ["tea", "coffee"]]
    names = ["Kindle", "Kobo", "Paperwhite", "tea", "screen", "price"]
    records = [
        stated(*[[rng.choice("+-=") + rng.choice(names)] for _ in range(9)], topics=rng.choice(debates))
        for _ in range(60)
    ]
    for number, shard in enumerate([records[40:], [], records[:1], records[1:40]]):
        shell(f"op-mine > {number}.jsonl", shard, cwd=tmp_path)
    assert shell("op-mine --merge [0-3].jsonl", cwd=tmp_path).stdout == shell("op-mine", records).stdout


def test_a_table_for_other_topics_is_never_applied_silently(tmp_path):
    shell("op-mine > table.jsonl", CORPUS, cwd=tmp_path)
    post = [stated(["+screen"], topics=["tea", "coffee"])]
    assert (
        "nothing on" in shell("op-side --method prob --associations table.jsonl", post, cwd=tmp_path, status=1).errors
    )
    done = shell("op-side --associations table.jsonl", post, cwd=tmp_path)
    assert "nothing on" in done.errors
    assert done.stdout == shell("op-side", post).stdout


def test_a_table_is_found_by_an_alias_even_when_that_swaps_the_sides():
    post = stated(["+screen"], topics=[["Paperwhite", "Kindle"], "Kobo"])
    assert next(Side("prob", associations=mine(CORPUS))([post]))["side"] == "Paperwhite"


def test_a_pair_seen_once_does_not_outweigh_a_statement():
    table = mine([stated(["+Kobo"], ["+cover"])])
    (record,) = Side(associations=table, force=True)([stated(["+Kindle", "+cover"])])
    weights = {each["kind"]: each["weight"] for each in record["evidence"]}
    assert 0 < 3 * weights["association"] < weights["opinion"]


HEADER = {
    "format": "opinionkit-associations",
    "version": 1,
    "topics": ["Kindle", "Kobo"],
    "window": 5,
    "documents": 1,
    "mentions": {},
}
EDITED = {"target": "Screen ", "polarity": "Positive", "counts": {"kobo": {"positive": 3}}}


def test_a_version_1_table_edited_on_windows(tmp_path):
    (tmp_path / "table.jsonl").write_bytes(b"\xef\xbb\xbf" + lines([HEADER, EDITED]).replace(b"\n", b"\r\n\r\n"))
    (record,) = through("op-side --method prob --associations table.jsonl", [stated(["+screen"])], cwd=tmp_path)
    assert record["side"] == "Kobo"


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([EDITED], "first line must be the header"),
        ([HEADER | {"version": 2}], "upgrade"),
        ([HEADER, HEADER | {"window": 2}], "do not add up"),
        ([HEADER, EDITED | {"counts": 4}], "not a header, a pair or a noun"),
        ([HEADER, EDITED | {"counts": {"Kobo": {"positive": -1}}}], "whole number"),
        ([HEADER, EDITED | {"probabilities": {"Kobo": {"positive": 0.2}}}], "edit the counts"),
    ],
)
def test_a_bad_table_names_its_line(rows, cause):
    errors = shell("op-mine --merge", rows, status=1).errors
    assert f"<stdin>:{len(rows)}: " in errors
    assert cause in errors


def test_merging_takes_little_memory_for_each_row():
    header = {"format": "opinionkit-associations", "version": 1, "topics": ["a", "b"], "window": 5}
    rows = [header | {"documents": 1, "mentions": {}}]
    rows += [{"noun": f"n{number}", "documents": {"a": 1, "b": 0}} for number in range(10_000)]
    program = (
        "import atexit, sys, tracemalloc, opinionkit.stance.paper.mining; from opinionkit.cli.mine import main; "
        "tracemalloc.start(); atexit.register(lambda: print(tracemalloc.get_traced_memory()[1], file=sys.stderr)); "
        "main()"
    )
    done = shell(f"python -c '{program}' --merge", rows)
    assert done.stdout.count(b"\n") == len(rows)
    assert int(done.errors) < 1000 * len(rows)


def test_a_resolved_pronoun_and_an_owned_part_are_anchors():
    record = stated(["=Kobo"], ["+it"], ["-cover"])
    name = {"text": "Kobo", "start": 0, "end": 4}
    record["opinions"].pop(0)
    record["opinions"][0]["targets"][0]["refers_to"] = record["opinions"][1]["targets"][0]["owner"] = name
    (counts,) = mine([record])
    assert counts.near["cover", "negative"] == {(1, "positive"): 1, (1, "negative"): 1}
