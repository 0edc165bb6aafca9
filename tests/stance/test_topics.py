import pytest

from opinionkit.stance.topics import debate_between


@pytest.mark.parametrize(
    ("topics", "phrase", "name"),
    [
        (["Internet Explorer", "Opera"], "ie", "Internet Explorer"),
        (["Internet Explorer", "Opera"], "IE7's tabs", "Internet Explorer"),
        (["Internet Explorer", "Opera"], "OPERA 9.5", "Opera"),
        (["Internet Explorer", "Opera"], "operation", None),
        (["Internet Explorer", "Opera"], "IE or Opera", None),
        ([["Internet Explorer", "MSIE"], "Opera"], "msie", "Internet Explorer"),
        (["Blackberry", "iPhone"], "BlackBerries", "Blackberry"),
        (["books", "TV"], "a book", "books"),
        (["Internet Explorer", "Opera"], "i.e. none", None),
        (["Windows 7", "Windows 8"], "windows8", "Windows 8"),
        (["PS3", "Wii"], "PS4", None),
        (["C", "C++"], "C++", "C++"),
        (["C", "Go"], "C#", None),
        (["Indian Tea", "coffee"], "it", None),
        (["Pokémon", "Digimon"], "poke\u0301mon", "Pokémon"),
    ],
)
def test_what_a_phrase_names(topics, phrase, name):
    debate = debate_between(topics)
    side = debate.topic_named(phrase)
    assert (None if side is None else debate.names[side]) == name


@pytest.mark.parametrize("phrase", ["it was", "he has", "ha ha"])
def test_common_words_are_not_initials(phrase):
    assert debate_between(["Wolfram Alpha", "Home Assistant"]).topic_named(phrase) is None


def test_thousands_of_aliases():
    debate = debate_between([[f"maker{i}x" for i in range(5000)], "other"])
    assert [mention.name for mention in debate.mentions("I like Maker4999x and maker 12x")] == [
        "maker4999x",
        "maker12x",
    ]
