"""The tagger's training examples. A corpus marks only some things, and what it leaves open gets no label."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from opinionkit.neural.inputs import Window
from opinionkit.neural.vocabulary import vocabulary
from opinionkit.opinions.marks import mark_parse
from opinionkit.opinions.tagged import BEGIN, CLASSES, INSIDE, OUTSIDE
from opinionkit.syntax.passage import Passage
from opinionkit.training.corpora.targets import THING_PRONOUNS
from opinionkit.training.loop import IGNORED

BASE = "minilm"
_NEUTRAL = CLASSES.index("neutral")
_PERSON_PRONOUNS = frozenset({"he", "him", "his", "she", "her"})
_LONGEST_NAME = 5


class Coverage(Enum):
    """What a corpus labels in each of its sentences."""

    EVERYTHING = auto()
    """Every opinion and target, so a name that is no target is neutral."""
    OPINIONS = auto()
    """Every opinion and target, in a genre that seldom names people."""
    NOUN_TARGETS = auto()
    """Every opinion, but not every target that is a pronoun."""
    SOME_OPINIONS = auto()
    ASPECTS = auto()
    """The polarity towards every aspect, and no expressions."""
    SOME_PEOPLE = auto()
    """The polarity towards some people, and no expressions."""
    PORTRAYALS = auto()
    """The same, where a person in a good or bad light is not taken to be a target."""


@dataclass
class Example:
    """One window, with a label for each token under each head."""

    window: Window
    labels: dict[str, list[int]]
    pairs: list[tuple[range, range, int]] = field(default_factory=list)
    """The tokens of an expression and of its target, and the class of their polarity."""
    portrayals: list[tuple[range, int, float]] = field(default_factory=list)
    """The tokens of a mention, the class of the polarity towards it, and the weight of that label."""
    cues: list[tuple[int, list[int], float]] = field(default_factory=list)
    """A target's last token, the tokens of which one is its expression, and the weight of that label."""

    def tag(self, head: str, tokens: range) -> None:
        """Label these tokens as one span."""
        for token in tokens:
            self.labels[head][token] = BEGIN if token == tokens.start else INSIDE


def example(record: Mapping[str, Any], coverage: Coverage, polar_words: Mapping[str, str]) -> Example:
    """The first window of a record. Where expressions are not marked, `polar_words` suggests them."""
    passage = Passage(record["text"], 0, len(record["text"]))
    _, window = next(iter(passage.windows(vocabulary(BASE))))
    words = passage.spellings[: len(window.positions)]
    gold = record.get("gold", {})
    mark_parse(window, passage.starts, [word for sentence in record.get("sentences", ()) for word in sentence["words"]])

    def tokens(place: Any) -> range:
        return range(len(words))[passage.covering(place).start : passage.covering(place).stop]

    has_expressions = coverage in (Coverage.EVERYTHING, Coverage.OPINIONS, Coverage.NOUN_TARGETS)
    has_targets = has_expressions or coverage is Coverage.ASPECTS
    found = Example(
        window,
        {
            "expression": [OUTSIDE if has_expressions else IGNORED] * len(words),
            "target": [OUTSIDE if has_targets else IGNORED] * len(words),
            "polarity": [IGNORED] * len(words),
        },
    )
    if coverage is Coverage.ASPECTS or (coverage is Coverage.NOUN_TARGETS and gold["opinions"]):
        for token, word in enumerate(words):
            if word.lower() in THING_PRONOUNS | _PERSON_PRONOUNS:
                found.labels["target"][token] = IGNORED
    for opinion in gold.get("opinions", ()):
        _add_opinion(found, tokens(opinion), opinion, [tokens(target) for target in opinion["targets"]])
    for target in gold.get("targets", ()):
        if mention := tokens(target):
            agreeing = [i for i, word in enumerate(words) if polar_words.get(word.lower()) == target["polarity"]]
            _add_judged(found, mention, CLASSES.index(target["polarity"]), coverage, agreeing)
    if coverage is Coverage.EVERYTHING:
        for token, word in enumerate(words):
            is_mention = word[0].isupper() or word.lower() in _PERSON_PRONOUNS
            if is_mention and found.labels["target"][token] == OUTSIDE:
                found.portrayals.append((range(token, token + 1), _NEUTRAL, 0.3))
    return found


def _add_opinion(found: Example, expression: range, opinion: Mapping[str, Any], mentions: list[range]) -> None:
    if not expression:
        return
    found.tag("expression", expression)
    for mention, target in zip(mentions, opinion["targets"], strict=True):
        if mention:
            polarity = CLASSES.index(target["polarity"])
            found.tag("target", mention)
            found.pairs.append((expression, mention, polarity))
            found.portrayals.append((mention, polarity, 0.4))
            found.cues.append((mention[-1], list(expression), 0.4))
    if name := opinion["targets"][0]["polarity"] if opinion["targets"] else opinion.get("polarity"):
        found.labels["polarity"][expression.start] = CLASSES.index(name)


def _add_judged(found: Example, mention: range, polarity: int, coverage: Coverage, agreeing: list[int]) -> None:
    found.portrayals.append((mention, polarity, 1.0 if coverage is Coverage.ASPECTS else 3.0))
    if cues := [token for token in agreeing if token not in mention]:
        found.cues.append((mention[-1], cues, 0.4))
    if coverage is Coverage.PORTRAYALS:
        return
    if polarity == _NEUTRAL:
        found.labels["target"][mention.start : mention.stop] = [OUTSIDE] * len(mention)
    elif len(mention) <= _LONGEST_NAME:
        found.tag("target", mention)
