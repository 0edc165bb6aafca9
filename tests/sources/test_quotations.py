import json

import pytest
from helpers import loaded, parsed, shell, span, stage, through

from opinionkit.files import MODELS

LONG = (
    'Mr Reed said: "We have read the plan.\n\n"It is long. It is a disaster.\n\n"Nobody was asked."\n\nMs Brandt left.'
)


def source_of(text, expression, method="neural"):
    record = parsed(text, opinions=[span(text, expression)])
    return next(stage("Sources", method)([record]))["opinions"][0]["source"]


@pytest.mark.parametrize(
    ("text", "expression", "name"),
    [
        ('Mr Reed attacked the plan. "It is a disaster."', "disaster", "Reed"),
        ('"We read it," Ann Lee said. "It is long. It is a disaster."', "disaster", "Ann Lee"),
        ('"It is a disaster. We read it twice," Ann Lee said.', "disaster", "Ann Lee"),
        (LONG, "disaster", "Reed"),
        (LONG.replace("\n\n", "\r\n"), "disaster", "Reed"),
        ('"The new tram is wonderful." - Mayor Ilse Brandt', "wonderful", "Ilse Brandt"),
        ("\u201cThe new tram is wonderful\u201d\n\u2014 Ilse Brandt, mayor of Kiel", "wonderful", "Ilse Brandt"),
        ('Ann Lee asked Tom Reed.\n\n"LEE: Is it good?\n\n"REED: I think it is a disaster."', "disaster", "Tom Reed"),
        ('"Fine." - Ann Lee "It is a disaster." - Tom Reed "I am unsure." - Bob Day', "disaster", "Tom Reed"),
        ("Mr Reed said: 'We read the plan. It is a disaster.'", "disaster", "Reed"),
        ('Bob wrote: "I hate the Kobo."', "hate", "Bob"),
        ("Bob wrote: &quot;We hate the Kobo.&quot;", "hate", "Bob"),
        ('Tom Reed met Ann Lee. "It is fine," he said. "It is a disaster," she replied.', "disaster", "Ann Lee"),
    ],
)
def test_a_quoted_opinion_is_its_speakers(text, expression, name):
    source = source_of(text, expression)
    assert (source.get("name"), source.get("quoted")) == (name, True)


def test_the_rule_that_found_the_speaker_is_named():
    assert "speaker" in source_of('Mr Reed attacked the plan. "It is a disaster."', "disaster")["rules"]


def test_a_view_that_the_speaker_reports_stays_its_holders():
    assert source_of('"Voters hate the plan," Reed said.', "hate")["text"] == "Voters"


def test_a_quotation_without_a_speaker_is_not_the_writers():
    source = source_of('"The battery is awful." Not in the new model.', "awful")
    assert (source["text"], source["quoted"]) == ('"', True)


@pytest.mark.parametrize(
    ("text", "expression"),
    [('The dealer called. The "wonderful" stereo broke.', "wonderful"), ('"The stereo is awful."', "awful")],
)
def test_scare_quotes_and_marks_around_everything_quote_nobody(text, expression):
    assert source_of(text, expression)["kind"] == "writer"


def test_writers_may_quote_themselves():
    source = source_of('I told him: "I hate the Kobo."', "hate")
    assert (source["text"], "quoted" in source) == ("I", False)


def test_whoever_is_judged_is_not_the_judge():
    text = "Reed knows nothing about trade."
    opinion = span(text, "knows nothing") | {"targets": [span(text, "Reed") | {"polarity": "negative"}]}
    assert next(stage("Sources")([parsed(text, opinions=[opinion])]))["opinions"][0]["source"]["kind"] == "writer"


def test_models_in_the_format_of_the_first_release_gain_the_rules_for_quotations():
    text = 'Mr Reed attacked the plan. "It is a disaster."'
    command = f"op-sources --model {MODELS}/sources.npz --classifier {MODELS}/participant.npz"
    (record,) = through(command, [parsed(text, opinions=[span(text, "disaster")])])
    assert record["opinions"][0]["source"]["name"] == "Reed"


def attributed(text, expression, speaker, **fields):
    content = {"start": text.index('"'), "end": text.rindex('"') + 1}
    gold = {"attributions": [{"source": [span(text, speaker)], "content": [content]}]}
    return parsed(text, opinions=[span(text, expression) | fields], gold=gold)


def test_speakers_are_scored_by_span_or_by_name():
    text = 'Tom Reed and Ann Lee met. Reed said: "I hate it."'
    sources = [
        span(text, "Reed said") | {"kind": "phrase"},
        span(text, "I") | {"kind": "phrase", "name": "Tom Reed"},
        span(text, "I") | {"kind": "phrase"},
        span(text, "Ann Lee") | {"kind": "phrase", "name": "Ann Lee"},
        {"kind": "writer"},
    ]
    records = [attributed(text, "hate", "Reed said", source=source) for source in sources]
    for record in records:
        record["gold"]["attributions"][0]["source"][0]["end"] -= len(" said")
    (result,) = loaded(shell("op-eval speakers --json", records))
    scores = {name: metric["value"] for name, metric in result["metrics"].items()}
    assert scores == {"accuracy": 0.4, "span_accuracy": 0.2, "unnamed_pronouns": 0.25}


def test_bad_attributions_are_named():
    record = parsed("Fine.", opinions=[], gold={"attributions": [{"source": []}]})
    assert '"gold.attributions" must be' in shell("op-eval speakers", [record], status=1).errors


def test_the_recipe_learns_a_convention_of_its_own(tmp_path):
    """In these records the speaker is the one who is spoken to."""
    people = [("Tom", "Ann"), ("Bob", "Sue"), ("Jim", "Eve"), ("Ben", "Amy")] * 3
    texts = [f'{first} met {second}. "The plan is a complete disaster."' for first, second in people]
    records = [attributed(text, "disaster", second) for text, (_, second) in zip(texts, people, strict=True)]
    records = [record | {"part": "tune" if i < 2 else "train"} for i, record in enumerate(records)]
    shell("op-train speakers -o mine.npz", records, cwd=tmp_path)
    for flags, name in (("", "Tom"), ("--speakers mine.npz", "Ann")):
        (record,) = through(f"op-sources {flags}", records[:1], cwd=tmp_path)
        assert record["opinions"][0]["source"]["name"] == name, json.dumps(record["opinions"])
