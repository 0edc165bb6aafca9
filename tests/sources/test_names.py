import pytest
from helpers import parsed, span, stage
from hypothesis import given
from hypothesis import strategies as st

from opinionkit.sources.document import Document
from opinionkit.sources.model import SpeakerModel

RANKER = SpeakerModel.load(None).ranker


def name_at(marked):
    """The name of the word after the asterisk."""
    document, start = Document(parsed(marked.replace("*", "")), RANKER), marked.index("*")
    entity = document.entity(document.forest.head({"start": start, "end": start + 1}))
    return entity and entity.name


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        ("Tony Blair visited Leeds. Mr *Blair praised the hospital.", "Tony Blair"),
        ("*Blair visited Leeds on Monday. Tony Blair praised the hospital.", "Tony Blair"),
        ("Prime Minister Tony Blair visited Leeds. It rained. The prime *minister left early.", "Tony Blair"),
        ("Tony Blair visited Leeds. The prime *minister said that it was fine.", "Tony Blair"),
        ("Sen. Ann Lee met Gov. Tom Reed. The *senator left early.", "Ann Lee"),
        ("Tony Blair visited Leeds. *He condemned the cuts.", "Tony Blair"),
        ("Tom Reed spoke to Mary Brandt. *She condemned the cuts.", "Mary Brandt"),
        ("Tom Reed spoke to Ilse Brandt. She agreed. *He condemned the cuts.", "Tom Reed"),
        ("In *his speech, Tom Reed condemned the cuts.", "Tom Reed"),
        ("Tom Reed met Bob Lee. Reed blamed *him.", "Bob Lee"),
        ('Tom Reed attacked Bob Lee. "*He is a liar," Reed said.', "Bob Lee"),
        ("Tony Blair and Cherie Blair arrived. Mrs *Blair praised the school.", "Cherie Blair"),
        ("Tony Blair arrived. Mrs *Blair praised the school.", "Mrs Blair"),
        ("The International Monetary Fund met. The *IMF criticised the budget.", "International Monetary Fund"),
        ("Kim Jong Un spoke. The United Nations met. The *U.N. condemned the test.", "United Nations"),
        ("Tom Ira spoke on Monday. The *IRA condemned the cuts.", "IRA"),
        ("The World Bank met on Monday. *It said that the cuts were reckless.", "World Bank"),
        ("Tom Reed and Bob Lee met. *They condemned the cuts.", "Tom Reed and Bob Lee"),
        ("Ann Reed and Tina Brandt met on Monday. *She condemned the cuts.", None),
        ("*He condemned the cuts.", None),
        ("Mary Brandt arrived. *He condemned the cuts.", None),
    ],
)
def test_a_mention_gets_the_fullest_name_that_the_text_makes_sure(marked, name):
    assert name_at(marked) == name


def test_another_office_is_another_person():
    assert name_at("Senator Tom Reed attacked the plan. The *governor said that it was fine.") != "Tom Reed"


@pytest.mark.parametrize("method", ["neural", "joint"])
def test_holders_and_people_who_are_targets_are_named(method):
    text = "Mary Lee met Tom Reed in Paris. She criticised Mr Reed, Paris and the plan."
    targets = [span(text, words) | {"polarity": "negative"} for words in ("Mr Reed", "Paris and", "the plan")]
    record = parsed(text, opinions=[span(text, "criticised") | {"targets": targets}])
    (opinion,) = next(stage("Sources", method)([record]))["opinions"]
    assert (opinion["source"]["text"], opinion["source"]["name"]) == ("She", "Mary Lee")
    assert [target.get("name") for target in opinion["targets"]] == ["Tom Reed", None, None]
    assert all("name" not in target for target in record["opinions"][0]["targets"])


def test_a_pronoun_that_op_pair_reads_otherwise_gets_no_name():
    text = "Tom Reed met Bob Lee. He is a fool."
    for meant, name in (("Tom Reed", "Tom Reed"), ("Bob Lee", None)):
        target = span(text, "He") | {"polarity": "negative", "refers_to": span(text, meant)}
        (record,) = stage("Sources")([parsed(text, opinions=[span(text, "fool") | {"targets": [target]}])])
        assert record["opinions"][0]["targets"][0].get("name") == name


def test_a_holder_does_not_end_inside_brackets():
    text = "Gov. Tom Reed (R) condemned the cuts."
    record = parsed(text, opinions=[span(text, "condemned")])
    words = {word["text"]: word for word in record["sentences"][0]["words"]}
    words["R"] |= {field: words["Reed"][field] for field in ("head", "deprel")}
    (opinion,) = next(stage("Sources")([record]))["opinions"]
    assert opinion["source"]["text"] == "Gov. Tom Reed"


def test_a_description_is_no_name():
    text = "A spokesman condemned the cuts."
    (opinion,) = next(stage("Sources")([parsed(text, opinions=[span(text, "condemned")])]))["opinions"]
    assert (opinion["source"]["text"], "name" in opinion["source"]) == ("A spokesman", False)


PIECES = [
    "Mr",
    "Jr.",
    "Tom",
    "Reed",
    "the",
    "President",
    "he",
    "I",
    "said",
    "hates",
    '"',
    "'",
    "-",
    ",",
    ".",
    "(",
    "\n\n",
]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=25).map(" ".join))
def test_any_run_of_names_and_marks_gets_sound_sources(text):
    record = parsed(text)
    words = [word for sentence in record["sentences"] for word in sentence["words"]]
    opinions = [{name: word[name] for name in ("text", "start", "end")} for word in words[::4]]
    for opinion in next(stage("Sources")([record | {"opinions": opinions}]))["opinions"]:
        if (source := opinion["source"]) and source["kind"] == "phrase":
            assert source["text"] == text[source["start"] : source["end"]]
            assert source.get("name") != ""
