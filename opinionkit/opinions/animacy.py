"""The nouns that stand for someone who can hold an opinion."""

from functools import cache

from opinionkit.files import MODELS, read_text


@cache
def animate_nouns() -> frozenset[str]:
    """WordNet's nouns for persons, groups and animals."""
    return frozenset(line for line in read_text(MODELS / "animate.txt").split("\n") if not line.startswith("#"))
