"""Grouping the vectors of one side's sentences."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from opinionkit.neural.network import Floats
from opinionkit.reasons.embedding import unit

NO_GROUP = -1
# These were chosen on a third of ArgKP's training topics, with an encoder that had not seen them.
_TUNED_COUNT = 150
_NEIGHBOUR_WEIGHT = 2
_LARGEST_DISTANCE = 0.9
_PARTIAL_CENTRING = 0.7
_LEAST_RATIO = 0.45
_LEAST_COSINE = 0.12
_TOPIC_WEIGHT = 4
_TOPIC_LENGTH = 0.6


class Centring:
    """Call it on vectors to take away what a side's sentences share by being on one topic."""

    def __init__(self, vectors: Floats, topic: Floats) -> None:
        # The mean of a few sentences would take away their points too, so the topic's own vector stands in for more.
        self._mean = (vectors.sum(0) + _TOPIC_WEIGHT * _TOPIC_LENGTH * topic) / (len(vectors) + _TOPIC_WEIGHT)
        self._topic = topic

    def __call__(self, vectors: Floats) -> Floats:
        centred = vectors - self._mean
        return unit(centred - np.outer(centred @ self._topic, self._topic))


def _fineness(count: int) -> float:
    """How much tighter the groups of a large side must be, where even a narrow point has many sentences."""
    return float(np.clip(0.1 * math.log2(count / _TUNED_COUNT), 0, 0.15))


def _linked(vectors: Floats) -> NDArray[np.int64]:
    """Average linkage, after each vector has moved towards its neighbours, which evens out differences of wording."""
    if len(vectors) < 2:
        return np.zeros(len(vectors), np.int64)
    count = max(1, min(math.isqrt(len(vectors)), len(vectors) // 8))
    nearest = np.argpartition(-vectors @ vectors.T, count - 1)[:, :count]
    smoothed = unit(vectors + _NEIGHBOUR_WEIGHT * np.array([vectors[each].mean(0) for each in nearest]))
    distances = squareform((1 - smoothed @ smoothed.T).clip(0), checks=False)
    # Centring pushes unrelated vectors apart, the more so the fewer they are.
    largest = _LARGEST_DISTANCE + 1 / (len(vectors) + _TOPIC_WEIGHT) - _fineness(len(vectors))
    return np.asarray(fcluster(linkage(distances, "average"), largest, "distance"), np.int64)


class Groups(NamedTuple):
    """Some directions among centred vectors, and the group of each. A broad group has several."""

    centres: Floats
    owners: NDArray[np.int64]

    @classmethod
    def around(cls, centres: Floats) -> Groups:
        """A group for each centre."""
        return cls(centres, np.arange(len(centres)))

    def closest(self, centred: Floats, doubts: Floats | float = 0) -> tuple[NDArray[np.int64], Floats]:
        """For each vector the closest group, and their cosine less the vector's doubt. NO_GROUP if that is low."""
        if not len(self.centres):
            return np.full(len(centred), NO_GROUP), np.zeros(len(centred), np.float32)
        cosines = centred @ self.centres.T
        strengths = cosines.max(1) - doubts
        return np.where(strengths >= _LEAST_COSINE, self.owners[cosines.argmax(1)], NO_GROUP), strengths


def _centres(vectors: Floats, groups: NDArray[np.int64]) -> tuple[Floats, NDArray[np.int64]]:
    """The direction of each group, and one of its members."""
    names, members = np.unique(groups, return_index=True)
    is_group = names != NO_GROUP
    return unit((groups == names[is_group, None]).astype(np.float32) @ vectors), members[is_group]


def _merged(vectors: Floats, groups: NDArray[np.int64]) -> NDArray[np.int64]:
    """The groups, with those joined whose members are nearly as close to each other's as to their own.

    Full centring takes away the point that most of a side makes, and then splits that point by its wording.
    """
    vectors, groups = vectors - _PARTIAL_CENTRING * vectors.mean(0), groups.copy()
    while len(names := np.unique(groups[groups != NO_GROUP])) > 1:
        members = (groups == names[:, None]).astype(np.float32)
        sizes, sums, squares = members.sum(1), members @ vectors, members @ (vectors**2).sum(1)
        products = sums @ sums.T
        within = np.where(sizes > 1, (products.diagonal() - squares) / (sizes * (sizes - 1)).clip(1), squares)
        scale = sizes * np.sqrt(within.clip(1e-3))
        ratios = np.triu(products / np.outer(scale, scale), 1)
        if ratios.max() < _LEAST_RATIO + _fineness(len(vectors)):
            break
        first, second = np.unravel_index(ratios.argmax(), ratios.shape)
        groups[groups == names[second]] = names[first]
    return groups


def cluster(vectors: Floats, centring: Centring) -> Groups:
    """The groups among some vectors."""
    centred = centring(vectors)
    groups = Groups.around(_centres(centred, _linked(centred))[0]).closest(centred)[0]
    centres, members = _centres(centred, groups)
    return Groups(centres, _merged(vectors, groups)[members] if len(members) else members)
