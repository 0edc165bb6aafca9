import pytest
from helpers import parsed, shell, span, stage, through

from opinionkit.methods import SOURCE_METHODS


def asked(text, *expressions, **fields):
    return parsed(text, opinions=[span(text, words) | fields for words in expressions])


def opinion_of(record, method="neural"):
    return next(stage("Sources", method)([record]))["opinions"][0]


@pytest.mark.parametrize(
    ("text", "expression", "holder", "participant"),
    [
        ("The old senator denounced the bill.", "denounced", "The old senator", True),
        ("The bill was praised by the unions.", "praised", "the unions", True),
        ("My cousin adores it.", "adores", "My cousin", True),
        ("I hate the new menu.", "hate", "I", True),
        ("Doctors say that the diet is dangerous.", "dangerous", "Doctors", False),
        ("The diet is dangerous.", "dangerous", None, False),
    ],
)
def test_the_default_finds_holder_and_type(text, expression, holder, participant):
    opinion = opinion_of(asked(text, expression))
    assert (opinion["source"].get("text"), opinion["participant"]) == (holder, participant)
    assert "pointer" in opinion["source"]["rules"]
    assert 0.5 < opinion["source"]["score"] <= 1


@pytest.mark.parametrize("method", SOURCE_METHODS)
def test_every_method_finds_a_plain_subject(method):
    source = opinion_of(asked("The minister criticized the plan.", "criticized"), method)["source"]
    assert (source["text"], source["head"]) == ("The minister", {"start": 4, "end": 12})


@pytest.mark.parametrize(
    ("text", "holder"), [("> It is awful\nNo.", ">"), ("[quote=Kim]It is awful[/quote] No.", "Kim")]
)
def test_a_quoted_opinion_is_not_the_writers(text, holder):
    source = opinion_of(asked(text, "awful"))["source"]
    assert (source["kind"], source["text"], source["quoted"]) == ("phrase", holder, True)


def test_the_given_type_chooses_among_the_papers_rules():
    text = "Ann said that Tom criticized it."
    sources = [opinion_of(asked(text, "criticized", participant=given), "joint")["source"] for given in (True, False)]
    assert [(each["text"], each["rules"]) for each in sources] == [("Tom", ["R3", "R4", "R5"]), ("Ann", ["R1"])]


def test_classifying_first_changes_nothing():
    records = [asked("Ann fears that the plan is foolish.", "fears", "foolish", note="mine")]
    (first,), (alone,) = through("op-classify-participant | op-sources", records), through("op-sources", records)
    del first["made_with"]["op-classify-participant"]
    assert first == alone


def test_a_span_on_no_word_still_gets_a_source():
    assert opinion_of(asked("Fine.<br/>", "<br/>"))["source"]["kind"] == "writer"


def test_a_users_rules_replace_ours(tmp_path):
    records = [asked("Ann said that Tom criticized it.", "criticized")]
    (tmp_path / "mine.psl").write_bytes(
        "\ufeff\r\n1:\u00a0nonparticipantnp(O, S) -> Source(O, S) ^2  # mine: speaker".encode()
    )
    source = through("op-sources --rules mine.psl", records, cwd=tmp_path)[0]["opinions"][0]["source"]
    assert (source["text"], source["rules"]) == ("Ann", ["mine"])
    (tmp_path / "mine.psl").write_text("1: Writter(O, S) -> Source(O, S)")
    assert "no predicate writter/2" in shell("op-sources --rules mine.psl", records, cwd=tmp_path, status=1).errors
