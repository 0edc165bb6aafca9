import pytest
from helpers import lines, parsed, shell, span, stated, through


def values(command, records, **options):
    return {
        name: score["value"] for name, score in through(f"{command} --json", records, **options)[0]["metrics"].items()
    }


def sided(side, gold, **fields):
    return {"text": "", "side": side, "gold": {"side": gold}, **fields}


POSTS = [sided("a", "A "), sided("a", "a"), sided("a", "b"), sided(None, "b")]


def test_side_as_the_paper_defines_it():
    expected = {"accuracy": 2 / 4, "precision": 2 / 3, "recall": 2 / 4, "f1": 4 / 7, "coverage": 3 / 4}
    assert values("op-eval side", POSTS) == pytest.approx(expected | {"macro_f1": (4 / 5 + 0 + 0) / 3})


def test_for_and_against_are_the_same_classes_in_every_debate():
    pairs = [("for", "FAVOR"), ("for", "against"), ("against", "against"), (None, "NONE"), (None, "for")]
    scores = values("op-eval side", [sided(*pair, topics=[f"claim {i}"]) for i, pair in enumerate(pairs)])
    assert scores["for_against_f1"] == pytest.approx((2 / 4 + 2 / 3) / 2)
    assert scores["macro_f1"] == pytest.approx((2 / 4 + 2 / 3 + 2 / 3) / 3)


def test_neither_and_calibration():
    posts = [sided(None, None), sided("a", "neither", confidence=0.95), sided("a", "a", confidence=0.95)]
    scores = values("op-eval side", posts)
    assert (scores["neither_recall"], scores["calibration_error"]) == pytest.approx((0.5, 0.45))


def test_groups_and_seeded_intervals():
    (result,) = through("op-eval side --json --by gold.side", POSTS[1:] * 30)
    assert {name: group["metrics"]["accuracy"]["value"] for name, group in result["groups"].items()} == {"a": 1, "b": 0}
    accuracy = result["metrics"]["accuracy"]
    assert (accuracy["low"], accuracy["high"]) == pytest.approx((1 / 3 - 0.097, 1 / 3 + 0.097), abs=0.02)
    assert [result] == through("op-eval side --json --by gold.side", POSTS[1:] * 30)


def test_the_paired_test(tmp_path):
    (tmp_path / "other.jsonl").write_bytes(lines(POSTS * 10))
    better = [post | {"side": post["gold"]["side"]} for post in POSTS * 10]
    command = "op-eval side --json --against other.jsonl"
    assert through(command, better, cwd=tmp_path)[0]["metrics"]["accuracy"]["p"] < 0.01
    assert through(command, POSTS * 10, cwd=tmp_path)[0]["metrics"]["accuracy"]["p"] == 1
    assert "same records" in shell(command, POSTS, cwd=tmp_path, status=1).errors


def test_gates():
    assert b"accuracy" in shell("op-eval side --min accuracy=0.5 --max coverage=0.8", POSTS).stdout
    assert "below 0.8" in shell("op-eval side --min accuracy=0.8", POSTS, status=1).errors
    assert "no acuracy" in shell("op-eval side --min acuracy=0.1", POSTS, status=2).errors
    assert "0 to 1" in shell("op-eval side --min accuracy=80", POSTS, status=2).errors


@pytest.mark.parametrize("task", ["side", "pairs", "targets", "sources", "parse"])
def test_records_without_gold_are_refused(task):
    done = shell(f"op-eval {task}", [stated(["+Kobo"], side="Kobo")], status=1)
    assert (done.stdout, 'no "gold.' in done.errors) == (b"", True)


def test_a_label_that_is_neither_topic_is_refused():
    assert "matches no side" in shell("op-eval side", [sided("a", "c", topics=["a", "b"])], status=1).errors


def test_pairs_match_one_to_one():
    text = "very good hot soup, bad bread"

    def triplet(opinion, target, polarity="positive"):
        return span(text, opinion) | {"targets": [span(text, target) | {"polarity": polarity}]}

    gold = [triplet("good", "hot soup"), triplet("bad", "bread", "negative")]
    guesses = [
        triplet("very good", "soup"),
        triplet("good", "hot"),
        triplet("bad", "bread", "negative"),
        triplet("bad", "bread"),
    ]
    scores = values("op-eval pairs", [{"text": text, "opinions": guesses, "gold": {"opinions": gold}}])
    assert (scores["overlap_precision"], scores["overlap_recall"], scores["exact_recall"]) == (0.5, 1, 0.5)


def test_pronoun_targets_can_be_left_out():
    text = "It is good, and the soup is hot"
    found = [
        span(text, opinion) | {"targets": [span(text, target) | {"polarity": "positive"}]}
        for opinion, target in (("good", "It"), ("hot", "soup"))
    ]
    record = {"text": text, "opinions": found, "gold": {"opinions": found[1:]}}
    assert values("op-eval pairs", [record])["overlap_precision"] == 0.5
    assert values("op-eval pairs --no-pronouns", [record])["overlap_precision"] == 1


def test_a_target_without_an_opinion_is_neutral():
    text = "Ann Lee is wise, Bob lies, and Cy and Di left"

    def targets(**polarities):
        return [span(text, name) | {"polarity": polarity} for name, polarity in polarities.items()]

    gold = targets(**{"Ann Lee": "positive"}, Bob="negative", Cy="neutral", Di="negative")
    opinions = [span(text, "wise") | {"targets": targets(Lee="positive", Bob="negative")}]
    scores = values("op-eval targets", [{"text": text, "opinions": opinions, "gold": {"targets": gold}}])
    assert (scores["accuracy"], scores["neutral_precision"], scores["negative_recall"]) == (0.75, 0.5, 0.5)
    assert scores["macro_f1"] == pytest.approx((1 + 2 / 3 + 2 / 3) / 3)
    assert (
        "polarity"
        in shell("op-eval targets", [{"text": text, "gold": {"targets": [span(text, "Cy")]}}], status=1).errors
    )


def test_sources_by_overlap_and_by_head():
    text = "The mayor of Lyon fears and hates the vile plan."

    def held(opinion, holder=None):
        return span(text, opinion) | {
            "source": {"kind": "phrase"} | span(text, holder) if holder else {"kind": "writer"}
        }

    gold = [held("fears", "The mayor of Lyon"), held("hates", "The mayor of Lyon"), held("vile")]
    record = parsed(text, opinions=[held("fears", "mayor"), held("hates", "Lyon")], gold={"opinions": gold})
    scores = values("op-eval sources", [record])
    assert [scores[name] for name in ("overlap_precision", "overlap_recall", "exact_precision", "writer_recall")] == [
        1,
        2 / 3,
        0.5,
        0,
    ]
    assert values("op-eval sources --found-only", [record])["overlap_recall"] == 1


def test_parse_ignores_subtypes_and_counts_wrong_heads():
    record, gold = stated(["+a", "+b", "+c", "+d"]), stated(["+a", "+b", "+c", "+d"])
    for word, change in zip(
        gold["sentences"][0]["words"][1:], [{"deprel": "dep:x"}, {"deprel": "obj"}, {"head": 2}], strict=True
    ):
        word.update(change)
    scores = values("op-eval parse", [record | {"gold": gold}])
    assert (scores["words"], scores["uas"], scores["las"]) == (1, 0.75, 0.5)


def test_the_field_of_the_groups_is_found_in_any_case_or_is_an_error():
    posts = [sided("a", "a", Region="north"), sided("a", "b", Region="south "), sided("a", "a")]
    assert list(through("op-eval side --json --by region", posts)[0]["groups"]) == ["north", "null", "south"]
    done = shell("op-eval side --by area", posts[:1], status=1)
    assert (done.stdout, done.errors.endswith("text, side, gold.side, Region\n")) == (b"", True)


def test_any_lemma_is_right_where_the_gold_has_none():
    record, truth = stated(["+a", "+b", "+c", "+_"]), stated(["+a", "+b", "+c", "+_"])["sentences"]
    truth[0]["words"][0]["lemma"], truth[0]["words"][1]["lemma"] = "_", "other"
    assert values("op-eval parse", [record | {"gold": {"sentences": truth}}])["lemma"] == 3 / 4


def test_labels_that_all_miss_the_sides_of_records_without_topics_give_no_score():
    posts = [sided("train", "trains"), sided("plane", "planes"), sided(None, "neither")]
    done = shell("op-eval side", posts, status=1)
    assert (done.stdout, "matches a side (plane, train)" in done.errors) == (b"", True)
    assert values("op-eval side --topic train --topic plane", posts)["accuracy"] == 1
