"""Sentences that the dependency rules can label safely. They show the tagger targets that no review corpus has."""

import re
from collections.abc import Container, Iterable, Iterator
from functools import partial

from opinionkit.opinions.lexicon import default_lexicon
from opinionkit.opinions.rules import ATTITUDES, FEELINGS, rule_opinions
from opinionkit.records.model import Opinion, Record
from opinionkit.records.tree import Forest, Node
from opinionkit.syntax.parse import Parse

_UNASSERTED = re.compile(r"\?|\b(?:if|whether|unless|would|could|might|hope|wish|want|need|should)\b", re.IGNORECASE)
# These are as often no opinion at all.
_AMBIGUOUS = frozenset(
    "clear free hard like pretty right well top work worked works win wins won lost lose lead leading supreme fair"
    " enough thank accept avoid fear limited critical positive negative illegal dead modern super emergency".split()
)
_MOST_WORDS = 32


def _is_safe(opinion: Opinion, word: Node) -> bool:
    if word.upos == "VERB":
        return word.lemma in ATTITUDES and opinion["rule"] == "direct-object"
    if word.upos == "NOUN":
        return opinion["rule"] == "nominal-subject" and bool(word.kid("cop")) and not word.kid("case")
    is_in_a_name = word.index > 0 and word.word["text"].istitle()
    if word.upos != "ADJ" or word.form in FEELINGS or is_in_a_name:
        return False
    # "A poor man" and "good morning" judge nothing, but "it is a poor film" does.
    if opinion["rule"] == "adjectival-modifier":
        return bool(word.parent and word.parent.kid("cop") and not word.parent.kid("case"))
    return opinion["rule"] in ("nominal-subject", "comparative")


def _polar(text: str, polar_words: Container[str]) -> list[str]:
    return [word for word in re.findall(r"[a-z]+", text.lower()) if word in polar_words and word not in _AMBIGUOUS]


def polar_statements(texts: Iterable[str], polar_words: Container[str]) -> Iterator[Record]:
    """The short statements that have one or two polar words, parsed."""
    short = (text for text in texts if len(text.split()) <= _MOST_WORDS and not _UNASSERTED.search(text))
    return Parse()({"text": text} for text in short if 0 < len(_polar(text, polar_words)) <= 2)


def ruled_sentences(records: Iterable[Record], polar_words: Container[str]) -> Iterator[Record]:
    """The records in which a safe rule finds a target for every polar word, with those as `gold.opinions`."""
    for record in records:
        text, forest = record["text"], Forest(record)
        found = [
            opinion
            for index, sentence in enumerate(forest.sentences)
            for opinion in rule_opinions(text, sentence, default_lexicon(), partial(forest.tree, index))
            if _polar(opinion["text"], polar_words) and (word := forest.head(opinion)) and _is_safe(opinion, word)
        ]
        if len(found) == len(_polar(text, polar_words)):
            yield record | {"gold": {"opinions": found}}
