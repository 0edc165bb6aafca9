import pytest
from helpers import EXAMPLES, TOPICS, loaded, paired, shell, stage, stated, through

from opinionkit import InputError, Side
from opinionkit.neural.network import Network

BIKES = ["Brompton", "Dahon", "Tern", "Strida"]


def decided(text, topics=TOPICS, **settings):
    return next(Side(topics=topics, **settings)([{"text": text}]))


@pytest.fixture
def windows(monkeypatch):
    """What the reader is given."""
    seen, run = [], Network.__call__

    def watched(network, window):
        if network.details["kind"] == "reader":
            seen.append(window)
        return run(network, window)

    monkeypatch.setattr(Network, "__call__", watched)
    return seen


@pytest.mark.parametrize(
    ("text", "side"),
    [
        ("Zoos are cruel prisons for wild animals.", "for"),
        ("Zoos save endangered species and teach children to care about them.", "against"),
        ("My train was ten minutes late this morning.", None),
    ],
)
def test_a_claim_on_plain_text(text, side):
    claim = "Zoos, all of them, should be closed"
    (record,) = through(f"op-side --claim '{claim}'", [{"text": text}])
    assert (record["topics"], record["side"], record["stances"]) == ([claim], side, {claim: side})
    assert list(record["probabilities"]) == ["for", "against"]
    assert (sum(record["probabilities"].values()) > 0.5) == bool(side) == bool(record["evidence"])


@pytest.mark.parametrize(
    ("text", "topics", "side", "stances"),
    [
        ("The Dahon is flimsy junk.", BIKES[:2], "Brompton", {"Dahon": "against"}),
        ("The Dahon is flimsy junk.", BIKES, None, {"Dahon": "against"}),
        ("I adore my Tern. The Dahon was flimsy junk.", BIKES, "Tern", {"Dahon": "against", "Tern": "for"}),
        ("The soup needs more salt.", BIKES, None, {}),
    ],
)
def test_an_attack_favours_the_other_of_two_and_none_of_more(text, topics, side, stances):
    record = decided(text, topics)
    assert (record["side"], record["stances"]) == (side, dict.fromkeys(topics) | stances)
    assert set(record["probabilities"]) == set(topics)
    assert sum(record["probabilities"].values()) <= 1


def test_a_topic_that_no_word_names_can_win_among_many():
    topics = ["Everyone should become vegetarian", "Homework should be abolished", "Voting should be compulsory"]
    assert decided("Killing animals to eat their meat is cruel and needless.", topics)["side"] == topics[0]


@pytest.mark.parametrize("count", [2, 4])
def test_the_order_and_case_of_the_topics_change_nothing(count):
    text = "I sold the Dahon and bought a Brompton, which folds so much better."
    first, second = decided(text, BIKES[:count]), decided(text, [name.upper() for name in BIKES[:count][::-1]])
    assert list(first["probabilities"].values()) == list(second["probabilities"].values())


def test_twenty_topics_that_a_post_is_not_about_take_few_readings(windows):
    assert decided("The soup needs more salt.", [f"Team {name}" for name in "ABCDEFGHIJKLMNOPQRST"])["side"] is None
    assert len(windows) <= 3


def test_among_many_each_question_gets_only_the_sentences_about_its_topics(windows):
    first, second = "My Brompton is fine. So was the Dahon. It rattled.", "The Tern is superb. It never rattles."
    assert decided(f"{first} {second}", BIKES)["stances"]["Tern"] == "for"
    words = stage("Side").method.answerer.network.vocabulary
    read = [window.ids[1 : len(window.positions)] for window in windows]
    assert words.encode(first) in read and words.encode(second) in read


def test_a_post_off_the_subject_is_read_only_when_it_must_get_a_side(windows):
    text = "We planted tomatoes in April, and the first ones ripened in July."
    record = decided(text)
    assert (record["side"], record["evidence"], windows) == (None, [], [])
    assert decided(text, force=True)["side"] in TOPICS and windows


def test_only_the_page_on_the_subject_is_read(windows):
    record = decided("We planted tomatoes in April, and they ripened in July. " * 60 + "I love my Kobo.")
    assert (record["side"], record["evidence"][0]["text"]) == ("Kobo", "I love my Kobo.")
    assert all(any(window.marks[: len(window.positions)]) for window in windows)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("op-side" + "".join(f" --topic t{i}" for i in range(21)), "1 to 20 topics"),
        ("op-side --topic a --claim b", "not both"),
        ("op-side --method topic --claim b", "exactly two topics"),
        ("op-side --method topic --reader missing", "no --reader"),
        ("op-mine --topic a", "exactly two topics"),
    ],
)
def test_usage_errors(command, message):
    assert message in shell(command, status=2).errors


def test_the_papers_methods_refuse_other_debates_and_models():
    record = stated(["+Tern"], topics=BIKES)
    assert "exactly two topics, not 4" in shell("op-side --method topic", [record], status=1).errors
    with pytest.raises(InputError, match="no reader"):
        Side("topic", reader_model="missing")


def test_the_flag_wins_and_is_written_into_the_record():
    (record,) = through(
        "op-side --topic 'Kobo, Clara' --topic Kindle", [{"text": "I love my Clara.", "topics": "books"}]
    )
    assert (record["topics"], record["side"]) == ([["Kobo", "Clara"], "Kindle"], "Kobo")
    assert record["replaced"] == {"topics": "books"}


def test_later_tools_score_labels_by_the_topics_that_were_used():
    pipeline = "op-import survey.csv --text-column comment --gold-column vote | op-side --topic train --topic plane"
    (result,) = loaded(shell(f"{pipeline} | op-eval side --json", cwd=EXAMPLES))
    assert result["metrics"]["accuracy"]["value"] >= 0.875


@pytest.mark.parametrize("label", ["Nook", "not Kobo"])
def test_a_label_that_matches_no_side_is_a_bad_record(label):
    record = {"text": "x", "topics": TOPICS, "side": None, "gold": {"side": label}}
    assert 'the sides are "Kindle", "Kobo" and null' in shell("op-eval side", [record], status=1).errors


@pytest.mark.parametrize(
    "text",
    ["Der Kobo ist viel besser als der Kindle.", "Me encanta mi Kobo, es una maravilla.", "Kobo 比 Kindle 好多了"],
)
@pytest.mark.parametrize("force", [False, True])
def test_text_in_another_language_gets_no_side(text, force):
    record = decided(text, force=force)
    assert (record["side"], record["probabilities"]) == (None, {"Kindle": 0, "Kobo": 0})


def test_the_post_reaches_the_reader_as_it_was_written(windows):
    words = stage("Side").method.answerer.network.vocabulary
    decided("My GC pause has been dreadful.", ["Google Cloud", "Home Assistant"], force=True)
    post = words.encode("My GC pause has been dreadful.")
    assert windows[0].ids[1 : len(post) + 1] == post


def test_the_evidence_is_the_verdict_and_not_the_concession():
    record = decided(
        "I bought it in May. I admit that the Kindle has a big shop. But the Kobo is by far the better reader."
    )
    assert record["evidence"][0]["text"] == "But the Kobo is by far the better reader."


@pytest.mark.parametrize(("holder", "counts"), [("Reviewers", False), ("I", True)])
def test_only_the_writers_own_opinions_count(holder, counts):
    record = stated([f"={holder}", "+Kindle"])
    record["opinions"][1]["source"] = {"kind": "phrase", "text": holder, "start": 0, "end": len(holder)}
    for method in ("combined", "topic"):
        (result,) = Side(method, force=True)([record])
        assert any(each["kind"] == "opinion" for each in result["evidence"]) == counts


def test_an_opinion_inside_quotation_marks_is_not_the_writers():
    (record,) = Side(force=True)([paired('My aunt said: "I really love the Kindle."', topics=TOPICS)])
    assert {each["kind"] for each in record["evidence"]} == {"reader"}


def test_force_chooses_and_min_confidence_abstains():
    assert decided("The shop opens at nine.")["side"] is None
    assert decided("The shop opens at nine.", force=True)["side"] in TOPICS
    assert decided("The Kobo is superb.")["side"] == "Kobo"
    assert decided("The Kobo is superb.", min_confidence=1)["side"] is None


@pytest.mark.parametrize(("force", "askings"), [(False, 1), (True, 2)])
def test_a_post_with_no_side_is_read_twice_only_when_it_must_get_one(force, askings, windows):
    decided("The shop opens at nine.", force=force)
    assert len(windows) == askings


def test_gold_changes_nothing():
    record = {"text": "The Kobo is superb.", "topics": TOPICS}
    first, second = stage("Side")([record | {"gold": {"side": side}} for side in TOPICS])
    assert first | {"gold": None} == second | {"gold": None}
