"""op-tally aspects and holders."""

import pytest
from helpers import paired, parsed, shell, span, stated

from opinionkit import RecordError, tabulate

CARS = [["Accord", "Honda"], "Camry", "Sonata"]


def counts(rows, *names):
    return [tuple(row[name] for name in (*names, "praise", "attack")) for row in rows]


def test_aspects_by_product():
    texts = [
        "The Accord has a wonderful engine.",
        "The Honda's motor is noisy.",
        "The engine of the Accord is excellent.",
        "I love the Camry.",
        "The Camry's seats are terrible. The Camry's seats are awful.",
        "The Altima is terrible. The Altima's brakes are awful.",
    ]
    rows = tabulate("aspects", [paired(text, topics=CARS) for text in texts])
    assert counts(rows, "product", "aspect") == [
        ("Accord", "engine", 2, 1),
        ("Camry", "(overall)", 1, 0),
        ("Camry", "seat", 0, 1),
    ]
    assert rows[0]["attack_quote"] == texts[1]
    assert len(tabulate("aspects", [paired(text, topics=CARS) for text in texts], top=1)) == 2


def test_without_topics_a_field_can_name_the_product():
    posts = [
        stated(["+display"], ["-screen"], topics=None, Product="tv"),
        stated(["+screen"], topics=None, product="tv"),
    ]
    [row] = tabulate("aspects", posts)
    assert (row["product"], row["aspect"], row["count"], row["praise"], row["attack"]) == ("tv", "screen", 2, 2, 1)


def test_damaged_words_are_a_bad_record():
    post = stated(["+screen"])
    del post["sentences"][0]["words"][0]["head"]
    with pytest.raises(RecordError, match="a word"):
        tabulate("aspects", [post])


def said(holder, target, polarity="negative", name=None):
    text = f"{holder} judged <b>{target}</b>."
    source = {"kind": "phrase", **span(text, holder)} | ({"name": name} if name else {})
    targets = [span(text, target) | {"polarity": polarity}]
    return {"text": text, "opinions": [span(text, "judged") | {"source": source, "targets": targets}]}


def test_holders_are_counted_by_name_across_posts():
    posts = [
        said("She", "the tolls", name="Alma Reyes"),
        said("Alma Reyes", "The tolls", "positive"),
        said("Reyes", "tolls"),
        said("Alma T. Reyes", "tolls"),
        said("They", "the bridge"),
        said("Critics", "them"),
        said("Reyes", "Alma Reyes"),
        said("WHO", "the ferry"),
    ]
    rows = tabulate("holders", posts)
    assert counts(rows, "holder", "target") == [("Alma Reyes", "tolls", 1, 3), ("WHO", "ferry", 0, 1)]
    assert "    + Alma Reyes judged The tolls.\n" in shell("op-tally holders", posts).stdout.decode()


def test_a_surname_that_two_people_share_stays_apart():
    rows = tabulate("holders", [said(name, "the tolls") for name in ("Alma Reyes", "Jon Reyes", "Reyes")])
    assert [row["holder"] for row in rows] == ["Alma Reyes", "Jon Reyes", "Reyes"]


def test_holders_need_sources():
    assert "run op-sources first" in shell("op-tally holders", [stated(["+Kobo"])], status=1).errors


def test_a_portrayal_counts_only_as_outright_praise_or_attack():
    def post(text, cue):
        source, target = {"kind": "phrase", **span(text, "Okafor")}, span(text, "Reyes") | {"polarity": "negative"}
        return parsed(text, opinions=[span(text, cue) | {"rule": "portrayal", "source": source, "targets": [target]}])

    posts = [post("Okafor attacked Reyes.", "attacked"), post("Okafor says that floods killed Reyes.", "killed")]
    assert counts(tabulate("holders", posts), "holder", "target") == [("Okafor", "Reyes", 0, 1)]
