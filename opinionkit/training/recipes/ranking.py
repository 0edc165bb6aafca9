"""Fits a `Ranker` by regularised maximum likelihood."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from opinionkit.errors import InputError
from opinionkit.psl.arrays import Floats
from opinionkit.sources.ranker import Features, Ranker

_LEAST_WEIGHT = 0.02


class Choice(NamedTuple):
    """One training example: the candidates, and the share of the truth that each one has."""

    candidates: Features
    shares: Sequence[float]


def fit_ranker(choices: Sequence[Choice], penalty: float, least_count: int = 2) -> Ranker:
    """A ranker for some choices, with an L2 `penalty`. Features rarer than `least_count` are left out."""
    if not choices:
        raise InputError("these records have no examples to learn from")
    rows = [features for choice in choices for features in choice.candidates]
    counts = Counter(feature for features in rows for feature in features)
    columns = {feature: i for i, feature in enumerate(name for name in counts if counts[name] >= least_count)}
    known = [[columns[feature] for feature in features if feature in columns] for features in rows]
    indices = np.fromiter((column for row in known for column in row), np.int32)
    matrix = csr_array((np.ones(len(indices)), indices, np.cumsum([0, *map(len, known)])), (len(rows), len(columns)))
    sizes = np.array([len(choice.shares) for choice in choices])
    firsts = sizes.cumsum() - sizes
    truth = np.concatenate([np.divide(choice.shares, sum(choice.shares)) for choice in choices])

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = matrix @ weights
        logits -= np.maximum.reduceat(logits, firsts).repeat(sizes)
        logits -= np.log(np.add.reduceat(np.exp(logits), firsts)).repeat(sizes)
        gradient = matrix.T @ (np.exp(logits) - truth) + penalty * weights
        return float(penalty * (weights @ weights) / 2 - truth @ logits), gradient

    weights = minimize(loss, np.zeros(len(columns)), jac=True, method="L-BFGS-B", options={"maxiter": 120}).x
    return Ranker(
        {name: weight for name, weight in zip(columns, weights.tolist(), strict=True) if abs(weight) > _LEAST_WEIGHT}
    )
