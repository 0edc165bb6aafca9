"""The default pipeline as a whole."""

import pytest
from helpers import TOPICS, stage, through
from hypothesis import given
from hypothesis import strategies as st

from opinionkit import analyze
from opinionkit.records.validation import checked

PIECES = [
    "Kindle",
    "Kobo",
    " is great",
    " hates ",
    "but ",
    ". ",
    "\n",
    "> ",
    "<br/>",
    "&amp;",
    "[quote]",
    "[/quote]",
    "n't",
    "\u0301",
    "\U0001f44d",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=14).map("".join)
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=5), lambda inner: st.lists(inner, max_size=2), max_leaves=4
)


def spans_in(value):
    if isinstance(value, dict) and {"text", "start", "end"} <= value.keys():
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from spans_in(inner)


@given(TEXTS, JSON)
def test_any_text_gives_true_spans_and_trees_whichever_topic_comes_first(text, unknown):
    records = [{"text": text, "mine": unknown}]
    for name in ("Parse", "Pair", "Concede", "Sources"):
        records = list(stage(name)(records))
    record, swapped = stage("Side")([records[0] | {"topics": topics} for topics in (TOPICS, TOPICS[::-1])])
    checked(record, needs=("sentences", "opinions"))
    assert all(each["text"] == text[each["start"] : each["end"]] for each in spans_in(record))
    assert all([word["head"] for word in each["words"]].count(0) == 1 for each in record["sentences"])
    assert (record["text"], record["mine"]) == (text, unknown)
    assert record | {"topics": None} == swapped | {"topics": None}


def test_one_call_gives_what_the_tools_give():
    texts = ["My aunt adores the Kobo, but I find it sluggish.", ""]
    command = "op-parse | op-pair | op-concede | op-sources | op-side --topic Kindle --topic Kobo"
    assert analyze(texts, TOPICS, sources=True) == through(command, [{"text": text} for text in texts])


@pytest.mark.parametrize(
    ("text", "side"),
    [
        ("The Kindle is a delight to read on.", "Kindle"),
        ("My Kindle freezes every day and support is useless.", "Kobo"),
        ("Kobos are not as sturdy as Kindles.", "Kindle"),
        ("Everyone tells me the Kobo is wonderful. I can't stand it.", "Kindle"),
        ("[quote]The Kindle is perfect[/quote] Rubbish, it is awful.", "Kobo"),
        ("Both the Kindle and the Kobo come in black.", None),
        ("What a marvellous holiday we had!", None),
    ],
)
def test_the_side_and_its_evidence(text, side):
    (record,) = analyze([text], TOPICS, sources=True)
    assert record["side"] == side
    assert side is None or (record["evidence"][0]["side"] == side and record["confidence"] > 0.5)


def test_a_verdict_at_the_end_of_a_long_post_is_found():
    verdict = "All in all the Kobo is far better than the Kindle."
    (record,) = analyze(["We took the bus into town on Tuesday and bought some bread. " * 150 + verdict], TOPICS)
    assert record["side"] == "Kobo"
    assert next(each["text"] for each in record["evidence"] if each["kind"] == "reader") == verdict
