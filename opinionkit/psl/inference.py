"""The most probable truth values of a database's targets, and the rules behind them."""

from functools import cached_property

import numpy as np

from opinionkit.errors import InputError
from opinionkit.psl.admm import Optimum, solve
from opinionkit.psl.arrays import Floats, Mask, sum_by
from opinionkit.psl.database import Database
from opinionkit.psl.grounding import Grounding, GroundRule, ground
from opinionkit.psl.rules import Implication, Program
from opinionkit.psl.tables import OBSERVED


class Solution:
    """The result of `infer`. Each array is aligned with a predicate's target rows, as they were given."""

    def __init__(self, grounding: Grounding, optimum: Optimum) -> None:
        self._grounding = grounding
        self._optimum = optimum

    @property
    def converged(self) -> bool:
        """Whether every connected component converged."""
        return bool(self._optimum.settled.all())

    @property
    def objective(self) -> float:
        """The total weighted penalty of the groundings that depend on a target."""
        return self._grounding.objective(self._optimum.values)

    def values(self, predicate: str) -> Floats:
        """The inferred truth of each target of a predicate."""
        return self._optimum.values[self._grounding.unknowns(predicate)]

    def settled(self, predicate: str) -> Mask:
        """For each target, whether its connected component converged."""
        return self._optimum.settled[self._grounding.unknowns(predicate)]

    def support(self, predicate: str) -> Floats:
        """Targets by rules: weight times truth of the body, summed over groundings with the target as a head."""
        return self._support[self._grounding.unknowns(predicate)]

    @cached_property
    def _support(self) -> Floats:
        grounding = self._grounding
        support = np.zeros((grounding.tables.unknown_count, len(grounding.rules)))
        for index, (rule, ground_rule) in enumerate(zip(grounding.program.rules, grounding.rules, strict=True)):
            if rule.weight and ground_rule.count and isinstance(rule.formula, Implication):
                support[:, index] = rule.weight * _support_of(rule.formula, ground_rule, self._optimum.values)
        return support


def infer(program: Program, database: Database, *, tolerance: float = 1e-4, max_iterations: int = 10_000) -> Solution:
    """Find the values in [0, 1] that obey the hard rules and violate the weighted ones least.

    Each connected component stops when its residuals are within `tolerance`, or else after `max_iterations`.
    """
    if not tolerance > 0 or max_iterations < 1:
        raise InputError("tolerance and max_iterations must be positive")
    grounding = ground(program, database)
    return Solution(grounding, solve(grounding.potentials, grounding.weights(), tolerance, max_iterations))


def _support_of(implication: Implication, rule: GroundRule, values: Floats) -> Floats:
    """For each unknown, the total truth of the bodies that imply it."""
    body, head = rule.summands[: len(implication.body)], rule.summands[len(implication.body) :]
    padded_values = np.append(values, 0.0)  # OBSERVED indexes the 0.
    body_truth = np.ones(rule.count)
    for literal, summand in zip(implication.body, body, strict=True):
        truth = summand.table.values[summand.rows] + padded_values[summand.table.unknowns[summand.rows]]
        body_truth -= truth if literal.negated else 1 - truth
    body_truth = np.maximum(body_truth, 0)

    support = np.zeros(len(values))
    implied = [
        summand.table.unknowns[summand.rows]
        for literal, summand in zip(implication.head, head, strict=True)
        if not literal.negated
    ]
    for position, unknowns in enumerate(implied):
        counted = unknowns != OBSERVED
        for earlier in implied[:position]:
            counted &= unknowns != earlier
        support += sum_by(unknowns[counted], body_truth[counted], len(values))
    return support
