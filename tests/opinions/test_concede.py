import pytest
from helpers import parsed, span, stage


def conceded(text, method):
    opinions = [span(text, word) for word in ("pretty", "quick") if word in text]
    (record,) = stage("Concede", method)([parsed(text, opinions=opinions)])
    return [opinion["text"] for opinion in record["opinions"] if opinion["conceded"]]


@pytest.mark.parametrize(
    ("text", "by_syntax", "by_paper"),
    [
        ("The bus is pretty, but the tram is quick.", ["pretty"], ["pretty"]),
        ("Although the bus is pretty, the tram is quick.", ["pretty"], ["pretty"]),
        ("While the bus may be pretty, the tram is quick.", ["pretty"], ["pretty"]),
        ("The tram is quick, even if the bus is pretty.", ["pretty"], ["quick"]),
        ("The bus is pretty. However, the tram is quick.", ["pretty"], []),
        ("The bus is pretty. The tram is quick, though.", ["pretty"], ["quick"]),
        ("Despite its pretty seats, the tram is quick.", ["pretty"], []),
        ("I saw a pretty bird while I was waiting.", [], ["pretty"]),
        ("While I was riding the pretty bus, I had a quick nap.", [], ["pretty"]),
        ("The tram is not only pretty but also quick.", [], ["pretty"]),
        ("The bus is pretty and the tram is quick.", [], []),
    ],
)
def test_concessions(text, by_syntax, by_paper):
    assert (conceded(text, "syntax"), conceded(text, "paper")) == (by_syntax, by_paper)
