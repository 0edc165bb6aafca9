"""People whom a sentence shows in a good or a bad light, though no expression is paired with them."""

from collections.abc import Iterator, Mapping, Sequence

from opinionkit.opinions.corrections import is_asked
from opinionkit.opinions.mentions import Mentions, is_name
from opinionkit.opinions.reports import has_fitting_role, is_sound, share_clause
from opinionkit.opinions.rules import NAME_RELATIONS
from opinionkit.opinions.tagged import CLASSES, Tagged
from opinionkit.probability import softmax
from opinionkit.records.model import Opinion, Polarity, Span, Target, opinion_at, overlap, target_at
from opinionkit.records.tree import Node

_POLAR = slice(0, CLASSES.index("neutral"))
_CONTENT_TAGS = frozenset({"ADJ", "ADV", "NOUN", "VERB"})
_REPORTING = frozenset("say tell add write note explain hope think believe realize recall ask".split())
_MOST_WORDS = 7
# Chosen on the tuning part of NewsMTSC.
_LEAST_PROBABILITY = 0.45
_LEAST_UNLISTED = 0.6
_LISTED_BONUS = 2.0
_SOUND_BONUS = 3.0
_LONGEST_PATH = 6


def _is_bystander(person: Node) -> bool:
    """Whether a person is only the speaker or has no name. The tagger often takes such people for portrayed."""
    is_speaking = person.deprel == "nsubj" and person.parent is not None and person.parent.lemma in _REPORTING
    return is_speaking or (person.upos == "NOUN" and not is_name(person))


def _can_explain(word: Node, person: Node) -> bool:
    """Whether a word can be the cue of a portrayal: it is no part of a name, and not said of someone else."""
    is_in_a_name = word.index > 0 and word.word["text"].istitle() and word.relation in ("amod", "compound", "flat")
    if word.upos not in _CONTENT_TAGS or is_in_a_name or not (route := word.route_to(person)):
        return False
    is_near = len(route.up) + len(route.down) <= _LONGEST_PATH
    return is_near and share_clause(word, person) and has_fitting_role(word, person)


def _cue(tagged: Tagged, person: Node, run: slice, target: Target, polar: Mapping[Node, Polarity]) -> Node | None:
    """The content word that best explains how a target is portrayed."""
    scores = tagged.pair_scores("cue", tagged.everything, slice(run.stop - 1, run.stop))[:, 0, 0]
    polarity = target["polarity"]
    cues = {
        word: score + _LISTED_BONUS * (word in polar) + _SOUND_BONUS * is_sound(tagged.forest, word.word, target, polar)
        for token, score in enumerate(scores.tolist())
        if not run.start <= token < run.stop
        for word in tagged.words(slice(token, token + 1))
        if polar.get(word, polarity) == polarity and _can_explain(word, person)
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


def _lights(tagged: Tagged, mentions: Mentions) -> Iterator[tuple[float, Node, slice, Target]]:
    """Each person who may be in a good or bad light: how likely that is, the word, its tokens and the target."""
    probabilities = softmax(tagged.outputs["portrayal"])[:, _POLAR]
    # The head learned from news. In a review it would find the people of a plot.
    if probabilities.max() <= _LEAST_PROBABILITY or mentions.is_personal:
        return
    for word in tagged.words(tagged.everything):
        if mentions.is_person(word) and not _is_bystander(word):
            place = word.phrase(tagged.text, NAME_RELATIONS)
            if (run := tagged.run(place)) and (light := probabilities[run].mean(0)).max() > _LEAST_PROBABILITY:
                yield float(light.max()), word, run, target_at(place, CLASSES[light.argmax()])


def with_portrayals(
    tagged: Tagged, mentions: Mentions, polar: Mapping[Node, Polarity], stated: Sequence[Opinion]
) -> list[Opinion]:
    """The stated opinions, and a portrayal of each such person who is not their target.

    A portrayal never joins a stated opinion, so that `rule` tells them apart. `polar` has the words of a lexicon.
    """
    targets = [target for opinion in stated for target in opinion["targets"]]
    found: list[Opinion] = []
    for probability, word, run, target in _lights(tagged, mentions):
        if any(overlap(target, other) for other in targets) or not (cue := _cue(tagged, word, run, target, polar)):
            continue
        if (cue not in polar and probability <= _LEAST_UNLISTED) or is_asked(cue):
            continue
        expression = _expression(tagged.text, cue, target)
        if opinion := next((each for each in found if overlap(each, expression)), None):
            opinion["targets"].append(target)
        else:
            found.append(expression | {"polarity": target["polarity"], "targets": [target], "rule": "portrayal"})
    return [each for each in stated if each["targets"] or not any(overlap(each, other) for other in found)] + found
