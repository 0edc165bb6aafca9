"""What a target is called, what it refers to, and whose it is."""

import pytest
from helpers import loaded, paired, parsed, shell, span

from opinionkit.opinions.links import Links
from opinionkit.opinions.mentions import Mentions
from opinionkit.records.tree import Forest


def linked(marked):
    """The target in brackets, whether or not the tagger would find it."""
    start, end, text = marked.index("["), marked.index("]") - 1, marked.replace("[", "").replace("]", "")
    target = {"text": text[start:end], "start": start, "end": end, "polarity": "positive"}
    return Links(text, Mentions(text, Forest(parsed(text))))(target)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("I got a Kindle in June. [It] is wonderful.", "Kindle"),
        ("I got a Kindle. It is light. It is thin. It is cheap. It is quick. [It] is wonderful.", "Kindle"),
        ('Mr Reed attacked the plan. "[It] is a disaster."', "plan"),
        ('Mr Reed spoke on Tuesday. "[It] is a disaster."', None),
        ('The senator said: "[This] is a disgrace."', None),
        ("Anna Berg met Peter Holt in Oslo. [He] was rude.", "Peter Holt"),
        ("Peter Holt met Anna Berg in Oslo. [She] was rude.", "Anna Berg"),
        ("The company sold the factory. [He] was rude.", None),
        ("I bought new boots for my son. [They] are awful.", "boots"),
    ],
)
def test_a_pronoun_refers_to_a_noun_of_its_kind(text, name):
    assert linked(text).get("refers_to", {}).get("text") == name


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Nintendo's [controllers] are awful.", "Nintendo"),
        ("The [screen] on the Kindle is lovely.", "Kindle"),
        ("I use Spotify daily. Its [playlists] are excellent.", "Spotify"),
        ("I like the [Accord interior].", "Accord"),
        ("I drove a Camry on Monday. We went to the coast. The trip took an hour. The [seats] are awful.", "Camry"),
        ("I had a Camry for years. Then we moved. Now I drive an Accord. The [steering] is sharp.", "Accord"),
        ("The Accord is quicker than the Camry. The [steering] is sharp.", "Accord"),
        ("I bought a Sonata. The [feel] of the brakes is poor.", "Sonata"),
        ("I drove the Accord and the Camry. The [steering] is sharp.", None),
        ("I bought a Sonata. That [argument] is silly.", None),
        ("Mr Reed spoke in Leeds on Monday. The [seats] were awful.", None),
        ("I bought a Sonata. The [Camry] is dull.", None),
    ],
)
def test_an_aspect_belongs_to_the_product_of_its_passage(text, name):
    assert linked(text).get("owner", {}).get("text") == name


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("[Mine] are always late.", "mine"),
        ("The [Tories] are useless.", "tories"),
        ("[Steering] is vague.", "steering"),
        ("The [seats] are hard.", "seat"),
        ("The [batteries] are weak.", "battery"),
        ("The [chassis] is stiff.", "chassis"),
    ],
)
def test_a_lemma_is_a_word_that_a_person_would_write(text, lemma):
    assert linked(text)["lemma"] == lemma


def test_op_pair_links_its_targets():
    text = "I got a Kindle in June. It is wonderful. The screen is lovely."
    first, second = (opinion["targets"][0] for opinion in paired(text)["opinions"])
    assert first["refers_to"] == second["owner"] == span(text, "Kindle")


@pytest.mark.data
def test_a_fifth_of_the_car_forums_targets_have_an_owner(data):
    records = loaded(shell("zcat web/cars.jsonl.gz | tail -n 150 | op-parse | op-pair", cwd=data))
    targets = [target for record in records for opinion in record["opinions"] for target in opinion["targets"]]
    assert sum("owner" in target for target in targets) > len(targets) / 5 > 30
