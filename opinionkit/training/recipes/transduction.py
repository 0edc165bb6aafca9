"""A linear SVM, plain or transductive by label switching (Joachims 1999)."""

import warnings

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from opinionkit.neural.network import Floats

_MOST_SWITCHING_ROUNDS = 4
_UNLABELLED_COSTS = (1 / 64, 1 / 16, 1 / 4, 1 / 2)


def plain_svm(vectors: Floats, signs: NDArray[np.int64], seed: int, costs: NDArray[np.float64] | None = None) -> Floats:
    """The separating plane: a weight for each dimension, then the bias."""
    # SVMlight's default cost, which suits vectors of any length.
    cost = 1 / max(float((vectors**2).sum(1).mean()), 1e-9)
    machine = LinearSVC(C=cost, loss="hinge", dual=True, tol=0.1, random_state=seed)
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        machine.fit(vectors, signs, sample_weight=costs)
    return np.append(machine.coef_[0], machine.intercept_).astype(np.float32)


def transductive_svm(vectors: Floats, signs: NDArray[np.int64], seed: int) -> Floats:
    """A sign of 0 marks an unlabelled vector. Their cost rises in steps, so that wrong guesses can still be undone."""
    unknown = np.flatnonzero(signs == 0)
    plane = plain_svm(vectors[signs != 0], signs[signs != 0], seed)
    # Joachims fixes the share of positives among the unlabelled. Ours are no random sample, so the plain SVM sets it.
    guessed = np.where(signs == 0, np.where(vectors @ plane[:-1] + plane[-1] > 0, 1, -1), signs)
    for cost in _UNLABELLED_COSTS if len(unknown) else ():
        for _ in range(_MOST_SWITCHING_ROUNDS):
            plane = plain_svm(vectors, guessed, seed, np.where(signs == 0, cost, 1))
            slack = np.maximum(0, 1 - guessed * (vectors @ plane[:-1] + plane[-1]))
            worst_first = unknown[np.argsort(-slack[unknown], kind="stable")]
            pairs = zip(*(worst_first[guessed[worst_first] == sign] for sign in (1, -1)), strict=False)
            # Switching a pair whose slacks sum to more than 2 must lower the objective.
            switched = [
                i for pair in pairs if slack[list(pair)].min() > 0 and slack[list(pair)].sum() > 2 for i in pair
            ]
            if not switched:
                break
            guessed[switched] *= -1
    return plane
