import json

import pytest
from helpers import paired, parsed, shell, through
from hypothesis import given
from hypothesis import strategies as st

from opinionkit.errors import InputError
from opinionkit.files import MODELS
from opinionkit.opinions.lexicon import Lexicon, parse_entries
from opinionkit.opinions.rules import RULES

SIGNS = {"positive": "+", "negative": "-", "neutral": "="}


def targets(record):
    return {SIGNS[target["polarity"]] + target["text"] for each in record["opinions"] for target in each["targets"]}


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_each_rule_fires_on_its_own_example(rule):
    record = paired(rule.example.replace("[", "").replace("]", ""), "rules")
    (opinion,) = [each for each in record["opinions"] if each["rule"] == rule.name]
    assert [f"[{target['text']}]" in rule.example for target in opinion["targets"]] == [True] * rule.example.count("[")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The battery life is terrible.", {"-battery life"}),
        ("I love the screen and the keyboard.", {"+screen", "+keyboard"}),
        ("Linux is a great system.", {"+Linux", "+system"}),
        ("I do not like the menu.", {"-menu"}),
        ("The menu is never slow.", {"+menu"}),
        ("I don't believe the camera is good.", {"-camera"}),
        ("No one enjoys the ads.", {"-ads"}),
        ("The car is not only safe but also cheap.", {"+car"}),
        ("Trains are slower than planes.", {"-Trains", "+planes"}),
        ("Trains are less comfortable than planes.", {"-Trains", "+planes"}),
        ("Trains are not as safe as planes.", {"-Trains", "+planes"}),
        ("Trains have better seats than planes.", {"+Trains", "-planes"}),
        ("She prefers tea to coffee.", {"+tea", "-coffee"}),
        ("Tea was beaten by coffee.", {"-Tea", "+coffee"}),
        ("It looks like a phone.", set()),
        ("Emacs could never be faster than Vim.", {"-Emacs", "+Vim"}),
        ("The service couldn't be better.", {"+service"}),
        ("Mine is terrible.", {"-Mine"}),
    ],
)
def test_rules(text, expected):
    assert targets(paired(text, "rules")) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The soup was delicious but the waiter was rude.", {"+soup", "-waiter"}),
        ("Rust is safer than Perl.", {"+Rust", "-Perl"}),
        ("Nationalism is not a good idea.", {"-Nationalism"}),
        ("We arrived on Monday.", set()),
        ("I have not driven a Sonata.", set()),
        ("The timetable lists the stops.", set()),
        ("The engine isn't the newest or the quietest.", {"-engine"}),
        ("It is wrong to tax books.", {"-tax books"}),
        ("Is the battery reliable?", set()),
        ("Mr Reed attacked the plan.", {"-plan"}),
        (
            'Mr Reed said: "It is unacceptable to let children go without schooling."',
            {"-let children go"},
        ),
    ],
)
def test_the_tagger(text, expected):
    assert targets(paired(text)) == expected


MPQA_LINES = """\
type=weaksubj len=1 word1=blue pos1=adj stemmed1=n m priorpolarity=positive
type=x len=1 len=1 word1=Drag pos1=verb stemmed1=y polarity=negative priorpolarity=weakneg
"""
LEXICONS = {
    "mpqa": MPQA_LINES,
    "spaces": "blue positive\ndrag on negative",
    "windows": "\ufeffMy words\r\nWord;Polarity\r\n\r\n\ufeffBlue ; Positive\r\n;\r\ndrag\u00a0on;-0,5\r\n",
    "tabs": "# mine\nblue\t+\tADJ\ndrag\tNEG\n",
    "columns": "polarity,word,notes\npositive,blue,mine\nnegative,drag,\n",
    "quoted": '"blue","1"\n"drag on","-2"\n',
}


@pytest.mark.parametrize("form", LEXICONS)
def test_a_users_lexicon(form, tmp_path):
    (tmp_path / "words").write_bytes(LEXICONS[form].encode())
    record = parsed("The sky is blue. The film dragged on. The food is great.")
    assert targets(through("op-pair --method rules --lexicon words", [record], cwd=tmp_path)[0]) == {"+sky", "-film"}


@pytest.mark.parametrize("content", ["good positive\nbad negatve\n", "bad negatve\ngood positive\n", "good\nbad\n"])
def test_a_mistake_in_a_lexicon_is_never_skipped(content, tmp_path):
    (tmp_path / "words").write_text(content)
    assert "positive, negative" in shell("op-pair --lexicon words", cwd=tmp_path, status=1).errors


@given(
    st.lists(
        st.sampled_from([*MPQA_LINES.split(), "\n", "\t", " ", ",", ";", '"', "#", "+", "ADJ", "word1="])
        | st.text(max_size=3)
    )
)
def test_any_lexicon_gives_entries_or_a_clean_error(pieces):
    try:
        entries = parse_entries("".join(pieces), "words")
    except InputError as error:
        assert str(error).startswith("words:")
    else:
        assert Lexicon(entries) and all(text for text, _, _ in entries)


def test_a_person_in_a_bad_light_is_a_target_in_a_report_but_not_in_a_review():
    plot = "Hartley was arrested on Monday and charged with bribing two officials."

    def rules(text):
        return {
            each["rule"]
            for each in paired(text)["opinions"]
            for target in each["targets"]
            if target["text"] == "Hartley"
        }

    assert rules(plot) == {"portrayal"}
    assert rules(f"I read this book in a day. {plot}") == set()


def test_a_tagger_of_version_1_still_runs(tmp_path):
    """Such a file has no portrayal head, no polar words and one mark."""
    onnx = pytest.importorskip("onnx")
    model = onnx.load(MODELS / "tagger.onnx")
    details = json.loads(model.metadata_props[0].value)
    del details["polar_words"]
    details["outputs"] = {name.replace("portrayal", "unused"): width for name, width in details["outputs"].items()}
    details["arrays"] = {name: rows for name, rows in details["arrays"].items() if not name.startswith("cue")}
    details["arrays"]["marks"] = details["arrays"]["marks"][:1]
    model.metadata_props[0].value = json.dumps(details)
    onnx.save(model, tmp_path / "old.onnx")
    (record,) = through("op-pair --model old.onnx", [parsed("The soup was delicious.")], cwd=tmp_path)
    assert targets(record) == {"+soup"}
