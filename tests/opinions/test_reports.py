"""The stricter checks on the pairs, references and owners of a news report."""

import pytest
from helpers import paired, parsed, span

from opinionkit.opinions.links import Links
from opinionkit.opinions.mentions import Mentions
from opinionkit.opinions.reports import is_sound, share_clause
from opinionkit.records.tree import Forest

LEAD = "Mr Reed and Mrs Berg spoke on Monday. "


def mentions_of(text):
    return Mentions(text, Forest(parsed(text)))


def rows(text):
    return {
        (each["rule"], each["text"], target["text"]) for each in paired(text)["opinions"] for target in each["targets"]
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (LEAD, True),
        ('Mr Reed spoke on Monday. He left at noon. "I like my job," he said.', True),
        ("I heard Mr Reed on Monday.", False),
        ("The soup was cold.", False),
        ("The Accord is quicker than the Camry.", False),
    ],
)
def test_a_report_is_impersonal_and_names_people(text, expected):
    assert mentions_of(text).is_report == expected


@pytest.mark.parametrize(
    ("text", "expression", "right", "wrong"),
    [
        ("Reed's attacks on the mayor went on.", "attacks", "mayor", "Reed"),
        ("Voters are worried about the plan.", "worried", "plan", "Voters"),
        ("The council betrayed the tenants.", "betrayed", "council", "tenants"),
        ("Reed's plan is weak.", "weak", "plan", "Reed"),
        ("The scheme is voter fraud.", "fraud", "scheme", "voter"),
        ("The mayor resigned because the budget was awful.", "awful", "budget", "mayor"),
        ("The figures underscore a change.", "underscore", None, "figures"),
        ("Reed found something rotten.", "rotten", None, "something"),
        ("Reed asked whether the plan is fair.", "fair", None, "plan"),
    ],
)
def test_the_grammar_tells_a_target_from_the_other_nouns(text, expression, right, wrong):
    forest = Forest(parsed(text))

    def passes(noun):
        return is_sound(forest, span(text, expression), span(text, noun) | {"polarity": "negative"}, {})

    assert not passes(wrong)
    assert right is None or passes(right)


@pytest.mark.parametrize(("text", "right"), [("The plan is good.", "positive"), ("The plan is not good.", "negative")])
def test_a_polarity_must_agree_with_the_lexicon(text, right):
    forest, place = Forest(parsed(text)), span(text, "good")
    for polarity in ("positive", "negative"):
        target = span(text, "plan") | {"polarity": polarity}
        assert is_sound(forest, place, target, {forest.head(place): "positive"}) == (polarity == right)


def test_a_plain_event_word_is_no_stated_opinion():
    found = rows(f"{LEAD}The delay underscores a broader rethinking among economists. The deal is flawed.")
    assert {row for row in found if row[0] == "tagger"} == {("tagger", "flawed", "deal")}


def test_a_portrayal_never_passes_for_a_stated_opinion():
    found = rows("Mr Reed has a credible and appealing vision for the nation's future.")
    assert {rule for rule, _, target in found if "Reed" in target} == {"portrayal"}


def test_a_person_without_a_name_is_not_portrayed():
    found = rows(f"{LEAD}A clerk was arrested on Monday and charged with bribing two officials.")
    assert not [row for row in found if row[0] == "portrayal"]


def test_a_word_in_a_clause_about_someone_else_explains_no_portrayal():
    text = "Reed resigned after Berg lied."
    forest = Forest(parsed(text))
    reed, resigned, lied = (forest.head(span(text, word)) for word in ("Reed", "resigned", "lied"))
    assert share_clause(resigned, reed) and not share_clause(lied, reed)


@pytest.mark.parametrize(
    ("text", "pronoun", "name"),
    [
        ("Mr Reed spoke on Monday. He was rude.", "He", "Reed"),
        ("Mr Reed met Mr Holt on Monday. He was rude.", "He", None),
        ("Senator Okafor spoke on Monday. She was rude.", "She", None),
        ('Mr Reed praised the winner. "He is sharp."', "He", None),
        ("Mr Reed declined to attack him.", "him", None),
    ],
)
def test_a_pronoun_in_doubt_is_left_open(text, pronoun, name):
    target = Links(text, mentions_of(text))(span(text, pronoun) | {"polarity": "negative"})
    assert target.get("refers_to", {}).get("text") == name


def test_an_aspect_in_a_report_takes_no_owner_from_its_passage():
    text = f"{LEAD}Mr Reed came in a Camry. The price is too high."
    assert "owner" not in Links(text, mentions_of(text))(span(text, "price") | {"polarity": "negative"})
