"""The reasons of one side, found or given, and the sentences that give each."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from opinionkit.neural.network import Floats
from opinionkit.reasons.candidates import encoder_input
from opinionkit.reasons.clustering import NO_GROUP, Centring, Groups, cluster
from opinionkit.reasons.embedding import Embedder
from opinionkit.reasons.sampling import Sighting
from opinionkit.stance.topics import Debate

_SMALLEST_SHARE = 0.01
_PRIOR_ROUNDS = 10
_PRIOR_RANGE = (0, 2.5)
# Groups are found among the sentences that have at least these log-odds of giving a reason.
_LEAST_LOGIT = -0.3
_LEAST_MEAN_LOGIT = 0.55
# The lower its log-odds are below 0, the closer to a group a sentence must be.
_COSINE_A_LOGIT = 0.35
# What makes a label, beside its cosine with the group and its clarity: being a reason, and being on the topic.
_WORTH_A_LOGIT = 0.1
_LABEL_WORTH_OF_TOPIC = 0.3


class Match(NamedTuple):
    """The reason that a sentence gives, and how surely."""

    label: str
    strength: float


def _is_shared(members: Sequence[Sighting], total: int) -> bool:
    """Whether a group is more than a one-off: several posts give it, and a hundredth of the side's sentences."""
    is_in_several = any(each.posts > 1 for each in members) or len({each.post for each in members}) > 1
    return is_in_several and sum(each.posts for each in members) >= _SMALLEST_SHARE * total


def _is_chatter(logits: Floats) -> bool:
    """Whether a group's sentences only just pass for reasons, as anecdotes do. A few get the benefit of the doubt."""
    return bool(logits.sum() + 2 < _LEAST_MEAN_LOGIT * len(logits))


def _prior(logits: Floats) -> float:
    """The log-odds that any sentence of a side gives a reason, by expectation-maximisation.

    The model takes them to be even. They are far higher among a survey's answers, where it would miss many.
    """
    prior = 0.0
    for _ in range(_PRIOR_ROUNDS):
        prior = float(np.clip(logit((expit(logits + prior).sum() + 1) / (len(logits) + 2)), *_PRIOR_RANGE))
    return prior


class SideReasons:
    """One side's reasons: the user's `points`, or else the groups among a sample of its sentences."""

    def __init__(self, embed: Embedder, debate: Debate, sample: Sequence[Sighting], points: Sequence[str] | None):
        self._embed = partial(embed, topic=debate.title)
        contents = [each.candidate.content for each in sample]
        (vectors, logits), [topic] = self._embed(contents), embed([debate.title])[0]
        self._prior = _prior(logits)
        logits += self._prior
        kept = np.flatnonzero(logits >= _LEAST_LOGIT)
        self._centring = Centring(vectors[kept], topic)
        if points is None:
            self._groups = cluster(vectors[kept], self._centring)
            worth = _WORTH_A_LOGIT * (logits - self._prior).clip(max=1.5) + _LABEL_WORTH_OF_TOPIC * vectors @ topic
            self._labels = self._named([sample[i] for i in kept.tolist()], vectors[kept], logits[kept], worth[kept])
        else:
            given = self._embed([encoder_input(each, debate) for each in points])[0]
            self._groups = Groups.around(self._centring(given))
            self._labels = dict(enumerate(points))
        self._known = dict(zip(contents, self._matches(vectors, logits), strict=True))

    def _closest(self, vectors: Floats, logits: Floats) -> tuple[NDArray[np.int64], Floats]:
        return self._groups.closest(self._centring(vectors), _COSINE_A_LOGIT * (-logits).clip(0))

    def _named(self, sample: Sequence[Sighting], vectors: Floats, logits: Floats, worth: Floats) -> dict[int, str]:
        """Each group's label. One that is no reason has none, but keeps its sentences from joining the others."""
        (groups, strengths), total = self._closest(vectors, logits), sum(each.posts for each in sample)
        scores = strengths + worth + [each.candidate.clarity for each in sample]
        labels = {}
        for group in set(groups.tolist()) - {NO_GROUP}:
            members = np.flatnonzero(groups == group)
            if _is_shared([sample[i] for i in members.tolist()], total) and not _is_chatter(logits[members]):
                labels[group] = sample[int(members[scores[members].argmax()])].candidate.label
        return labels

    def _matches(self, vectors: Floats, logits: Floats) -> list[Match | None]:
        groups, strengths = self._closest(vectors, logits)
        strengths += _WORTH_A_LOGIT * logits.clip(0)
        return [
            Match(self._labels[group], round(strength, 4)) if group in self._labels else None
            for group, strength in zip(groups.tolist(), strengths.tolist(), strict=True)
        ]

    def match(self, contents: Iterable[str]) -> dict[str, Match | None]:
        """The reason that each sentence gives, if any."""
        found = {content: self._known.get(content) for content in contents}
        if self._labels and (new := [content for content in found if content not in self._known]):
            vectors, logits = self._embed(new)
            found.update(zip(new, self._matches(vectors, logits + self._prior), strict=True))
        return found
