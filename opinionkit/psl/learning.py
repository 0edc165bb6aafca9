"""Weight learning by the averaged structured perceptron: maximum likelihood with the MPE state as the expectation."""

from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import ArrayLike

from opinionkit.errors import InputError
from opinionkit.psl.admm import Optimum, solve
from opinionkit.psl.arrays import Floats, sum_by
from opinionkit.psl.database import Database
from opinionkit.psl.grounding import Grounding, ground
from opinionkit.psl.potentials import Potentials
from opinionkit.psl.rules import Program

_MAX_BATCHES = 4
# A gradient needs little precision, and each solve resumes where the last one stopped.
_TOLERANCE = 1e-3
_MAX_ITERATIONS = 200


class _Batch:
    """Some connected components with their labels, and the solutions that the next solves start from."""

    def __init__(self, potentials: Potentials, labels: Floats) -> None:
        self._potentials = potentials
        self._labels = labels
        self._latent_potentials = potentials.given(labels)
        self._prediction: Optimum | None = None
        self._completion: Optimum | None = None

    def excess_penalties(self, weights: Floats) -> Floats:
        """For each rule, how much more the prediction violates it than the truth does."""
        self._prediction = solve(self._potentials, weights, _TOLERANCE, _MAX_ITERATIONS, self._prediction)
        self._completion = solve(self._latent_potentials, weights, _TOLERANCE, _MAX_ITERATIONS, self._completion)
        truth = self._labels.copy()
        truth[np.isnan(truth)] = self._completion.values
        excess = self._potentials.penalties(self._prediction.values) - self._potentials.penalties(truth)
        return sum_by(self._potentials.rules, excess, len(weights))


def learn_weights(
    program: Program,
    database: Database,
    truth: Mapping[str, ArrayLike],
    *,
    epochs: int = 25,
    learning_rate: float = 1.0,
    regularization: float = 0.02,
    fixed: Collection[str] = (),
    seed: int = 0,
) -> Program:
    """A copy of the program whose weights fit `truth`, which holds a value for each target row of some predicates.

    Targets of other predicates, and those whose value is NaN, are latent. `regularization` pulls the weights towards
    the program's own. A rule keeps its weight if that is 0, if it has no groundings or if its label is in `fixed`. The
    others keep their total.
    """
    if epochs < 1 or not 0 < learning_rate < np.inf or not 0 <= regularization * learning_rate <= 1:
        raise InputError("epochs and learning_rate must be positive, and regularization from 0 to 1 / learning_rate")
    grounding = ground(program, database)
    random = np.random.default_rng(seed)
    batches = _split(grounding.potentials, _labels(grounding, truth), random)
    weights = grounding.weights()
    counts = np.bincount(grounding.potentials.rules, minlength=len(weights))
    learned = np.isfinite(weights) & (weights > 0) & (counts > 0) & [rule.label not in fixed for rule in program.rules]
    if not learned.any():
        return program

    # Only ratios of weights affect inference, and additive steps would shrink them all to 0, where the perceptron's
    # loss is least. Steps on the logarithms, with the total fixed, avoid that and keep the weights positive.
    initial = weights[learned]
    log_factors = np.zeros(len(initial))
    history = []
    for _ in range(epochs):
        for index in random.permutation(len(batches)):
            gradient = batches[index].excess_penalties(weights)[learned] * len(batches) / counts[learned]
            log_factors += learning_rate * (gradient.clip(-1, 1) - regularization * log_factors)
            scaled = initial * np.exp(log_factors - log_factors.max())
            weights[learned] = scaled / scaled.sum() * initial.sum()
            history.append(weights[learned])
    averages = np.mean(history[len(history) // 2 :], axis=0)  # The first half still reflects the starting point.
    weights[learned] = [float(f"{average:.4g}") for average in averages]
    return program.with_weights(weights[np.isfinite(weights)])


def _labels(grounding: Grounding, truth: Mapping[str, ArrayLike]) -> Floats:
    """The true value of each unknown, NaN where it is latent."""
    labels = np.full(grounding.tables.unknown_count, np.nan)
    for predicate, given in truth.items():
        unknowns = grounding.unknowns(predicate)
        values = np.asarray(given, dtype=float)
        if values.shape != unknowns.shape:
            raise InputError(f"{predicate}: expected one true value for each of the {len(unknowns)} targets")
        if ((values < 0) | (values > 1)).any():
            raise InputError(f"{predicate}: truth values must be between 0 and 1")
        labels[unknowns] = values
    if np.isnan(labels).all():
        raise InputError("no target has a true value to learn from")
    return labels


def _split(potentials: Potentials, labels: Floats, random: np.random.Generator) -> list[_Batch]:
    """Deal the connected components into batches at random."""
    count, of_rules, of_unknowns = potentials.matrix.components()
    batch_of = random.permutation(count) % _MAX_BATCHES
    batches = []
    for batch in np.unique(batch_of[of_rules]):
        unknowns = batch_of[of_unknowns] == batch
        batches.append(_Batch(potentials.select(batch_of[of_rules] == batch, unknowns), labels[unknowns]))
    return batches
