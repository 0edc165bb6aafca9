"""People whom a sentence shows in a good or a bad light, though no expression is paired with them."""

from collections.abc import Mapping

from opinionkit.opinions.mentions import Mentions
from opinionkit.opinions.rules import NAME_RELATIONS
from opinionkit.opinions.tagged import CLASSES, Tagged
from opinionkit.probability import softmax
from opinionkit.records.model import Opinion, Polarity, Span, opinion_at, overlap, target_at
from opinionkit.records.tree import Node

_POLAR = slice(0, CLASSES.index("neutral"))
_CONTENT_TAGS = frozenset({"ADJ", "ADV", "NOUN", "VERB"})
_REPORTING = frozenset("say tell add write note explain hope think believe realize recall ask".split())
_MOST_WORDS = 7
# Chosen on the tuning part of NewsMTSC.
_LEAST_PROBABILITY = 0.45
_LEAST_UNLISTED = 0.6
_LISTED_BONUS = 2.0
_LONGEST_PATH = 6


def _is_bystander(person: Node) -> bool:
    """The head often lends a sentence's mood to whoever says it, and to people who have no name."""
    is_speaking = person.deprel == "nsubj" and person.parent is not None and person.parent.lemma in _REPORTING
    return is_speaking or (person.upos == "NOUN" and person.form != person.lemma)


def _can_explain(word: Node, person: Node) -> bool:
    """A word of a name explains nothing, nor does one in a far clause."""
    is_in_a_name = word.index > 0 and word.word["text"].istitle() and word.relation in ("amod", "compound", "flat")
    route = word.route_to(person)
    return not is_in_a_name and route is not None and len(route.up) + len(route.down) <= _LONGEST_PATH


def _cue(
    tagged: Tagged, person: Node, target: slice, polarity: Polarity, polar: Mapping[Node, Polarity]
) -> Node | None:
    """The content word that best explains how a target is portrayed."""
    scores = tagged.pair_scores("cue", tagged.everything, slice(target.stop - 1, target.stop))[:, 0, 0]
    cues = {
        word: score + _LISTED_BONUS * (polar.get(word) == polarity)
        for token, score in enumerate(scores.tolist())
        if score > scores.max() - 2 * _LISTED_BONUS and not target.start <= token < target.stop
        for word in tagged.words(slice(token, token + 1))
        if word.upos in _CONTENT_TAGS and polar.get(word, polarity) == polarity and _can_explain(word, person)
    }
    return max(cues, key=cues.__getitem__, default=None)


def _expression(text: str, cue: Node, target: Span) -> Opinion:
    """The cue with its negation and its object, where those are near and the target is not among them."""
    members = [cue, *(child for child in cue.children if child.lemma in ("not", "never", "no"))]
    members += cue.kids("obj", "compound:prt")
    first, last = min(members, key=lambda word: word.index), max(members, key=lambda word: word.index)
    wide = opinion_at(text, first.start, last.end)
    is_usable = last.index - first.index < _MOST_WORDS and not overlap(wide, target)
    return wide if is_usable else opinion_at(text, cue.start, cue.end)


def add_portrayals(tagged: Tagged, mentions: Mentions, polar: Mapping[Node, Polarity], opinions: list[Opinion]) -> None:
    """Add each such person to `opinions`. `polar` has the window's words that a lexicon lists."""
    probabilities = softmax(tagged.outputs["portrayal"])[:, _POLAR]
    # The head learned from news. In a review it would find the people of a plot.
    if probabilities.max() <= _LEAST_PROBABILITY or mentions.is_personal:
        return
    for word in tagged.words(tagged.everything):
        if not mentions.is_person(word) or _is_bystander(word):
            continue
        place = word.phrase(tagged.text, NAME_RELATIONS)
        is_paired = any(overlap(place, target) for opinion in opinions for target in opinion["targets"])
        if is_paired or not (run := tagged.run(place)):
            continue
        light = probabilities[run].mean(0)
        target = target_at(place, CLASSES[light.argmax()])
        if light.max() <= _LEAST_PROBABILITY or not (cue := _cue(tagged, word, run, target["polarity"], polar)):
            continue
        if polar.get(cue) != target["polarity"] and (light.max() <= _LEAST_UNLISTED or word.upos == "NOUN"):
            continue
        found = _expression(tagged.text, cue, place)
        if opinion := next((each for each in opinions if overlap(each, found)), None):
            opinion["targets"].append(target)
        else:
            opinions.append(found | {"polarity": target["polarity"], "targets": [target], "rule": "portrayal"})
