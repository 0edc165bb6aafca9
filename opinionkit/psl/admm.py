"""Consensus ADMM for hinge-loss potentials over unknowns in [0, 1].

Each ground rule keeps a local copy of its unknowns and pulls it towards satisfaction; each unknown then moves to the
consensus of its copies. A rule only ever moves its copy along its own coefficients, so the copy and its multipliers
reduce to one number, the rule's `force`. An iteration is then two sparse products and a few element-wise operations.

Every step size and stopping decision comes from one connected component alone, and all arithmetic is element-wise or
summed in a fixed order. A component's result is therefore the same, bit for bit, whatever is solved beside it.
"""

import math
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from opinionkit.psl.arrays import Floats, Ints, Mask, max_by, renumber, sum_by
from opinionkit.psl.potentials import Matrix, Potentials

_CHECK_EVERY = 10
_ADJUSTMENT_SPACING = 1.25
_OVER_RELAXATION = 1.5
_HARD_PENALTY = 3.0
_STEP_RANGE = 1e-4, 1e4
_MAX_STEP_CHANGE = 3.0
# Compacting costs about as much as several iterations, so it waits until this share of the unknowns is frozen.
_COMPACT_AT = 0.25
# Relative to a component's heaviest rule, the lightest weight that the stopping test is made strict enough for.
_LIGHTEST_WEIGHT = 1e-4
# A path is a circle when it ends within this share of its length from where it began.
_CIRCLING = 0.5
_TINY = 1e-30


@dataclass(frozen=True)
class Optimum:
    """What `solve` finds: the value of each unknown, and the state that a later solve can start from."""

    values: Floats
    settled: Mask  # For each unknown, whether its component converged.
    forces: Floats  # For each ground rule; with `values`, what a later solve can start from.


@dataclass
class _Columns:
    """Parallel arrays that are compacted together."""

    def select(self, kept: Mask) -> Self:
        chosen = kept.nonzero()[0]
        return replace(self, **{field.name: getattr(self, field.name)[chosen] for field in fields(self)})


@dataclass
class _Unknowns(_Columns):
    origin: Ints
    component: Ints
    value: Floats
    slope: Floats  # With `curvature`, the gradient of the potentials that were folded into this unknown.
    curvature: Floats
    stiffness: Floats  # The ADMM penalties of all its copies, at a step of 1.
    path_start: Floats  # The path of `value` since the last adjustment, sampled at each check.
    path_length: Floats
    path_sum: Floats


@dataclass
class _Rules(_Columns):
    origin: Ints
    component: Ints
    force: Floats
    constant: Floats
    min_force: Floats
    max_force: Floats
    softness: Floats  # Distance per unit of force for a squared rule, and 0 for others.
    gain: Floats  # The ADMM penalty over the squared norm of the coefficients, at a step of 1.
    path_sum: Floats


@dataclass
class _Components(_Columns):
    step: Floats
    lightest: Floats
    running: Mask


@dataclass
class _Problem:
    matrix: Matrix
    unknowns: _Unknowns
    rules: _Rules
    components: _Components


def solve(
    potentials: Potentials, weights: Floats, tolerance: float, max_iterations: int, start: Optimum | None = None
) -> Optimum:
    """Minimise the weighted penalties. `weights` has one entry for each rule of the program, infinite if it is hard."""
    values = start.values.copy() if start else np.zeros(potentials.matrix.column_count)
    forces = start.forces.copy() if start else np.zeros(potentials.matrix.row_count)
    settled = np.zeros(len(values), dtype=bool)
    problem = _prepare(potentials, weights[potentials.rules], values, forces)
    iterations = adjusted_at = 0
    while problem.components.running.any():
        count = min(_CHECK_EVERY, max_iterations - iterations)
        iterations += count
        estimates, primal, dual = _iterate(problem, count)
        unknowns, rules, components = problem.unknowns, problem.rules, problem.components
        converged = np.maximum(primal, dual) <= tolerance
        stopping = components.running & (converged | (iterations == max_iterations))
        # Adjustments grow ever rarer, as ADMM only converges when it is left alone.
        if iterations >= _ADJUSTMENT_SPACING * adjusted_at:
            _balance(components, primal, dual)
            _recentre(problem, math.ceil((iterations - adjusted_at) / _CHECK_EVERY))
            adjusted_at = iterations
        if stopping.any():
            chosen = stopping[unknowns.component].nonzero()[0]
            values[unknowns.origin[chosen]] = estimates[chosen]
            settled[unknowns.origin[chosen]] = converged[unknowns.component[chosen]]
            chosen = stopping[rules.component].nonzero()[0]
            forces[rules.origin[chosen]] = rules.force[chosen]
            components.running &= ~stopping
            problem = _compact(problem)
    return Optimum(values, settled, forces)


def _prepare(potentials: Potentials, weights: Floats, values: Floats, forces: Floats) -> _Problem:
    matrix = potentials.matrix
    is_hard = np.isinf(weights)
    is_folded = _is_smooth_in_one_unknown(potentials) & ~is_hard
    is_kept = ~is_folded & (weights > 0)
    kept = potentials.select(is_kept)
    count, rule_component, unknown_component = kept.matrix.components()

    # Weights become relative to the heaviest in their component, so that their scale never matters.
    components = np.zeros(matrix.row_count, dtype=np.int64)
    components[matrix.rows] = unknown_component[matrix.columns]
    weights = np.where(is_hard, 0, weights)
    weights /= np.maximum(max_by(components, weights, count), np.finfo(float).tiny)[components]
    lightest = 1 - max_by(components, np.where(weights > 0, 1 - weights, 0), count)

    folded_linear = np.where(is_folded & ~potentials.squared, weights, 0)
    folded_squared = np.where(is_folded & potentials.squared, 2 * weights, 0)
    slope = matrix.transposed_times(folded_linear + folded_squared * potentials.constants)
    curvature = sum_by(matrix.columns, folded_squared[matrix.rows] * matrix.coefficients**2, matrix.column_count)

    weights, is_hard = np.maximum(weights[is_kept], _TINY), is_hard[is_kept]
    penalties = np.where(is_hard, _HARD_PENALTY, np.sqrt(weights))
    stiffness = sum_by(kept.matrix.columns, penalties[kept.matrix.rows], matrix.column_count) + _TINY
    max_force = np.where(is_hard | kept.squared, np.inf, weights)
    return _Problem(
        kept.matrix,
        _Unknowns(
            origin=np.arange(len(values)),
            component=unknown_component,
            value=values.copy(),
            slope=slope,
            curvature=curvature,
            stiffness=stiffness,
            path_start=values.copy(),
            path_length=np.zeros(len(values)),
            path_sum=np.zeros(len(values)),
        ),
        _Rules(
            origin=is_kept.nonzero()[0],
            component=rule_component,
            force=forces[is_kept],
            constant=kept.constants,
            min_force=np.where(kept.equality, -max_force, 0),
            max_force=max_force,
            softness=np.where(kept.squared, 0.5 / weights, 0),
            gain=penalties / kept.matrix.row_sums(kept.matrix.coefficients**2),
            path_sum=np.zeros(len(weights)),
        ),
        _Components(np.ones(count), np.maximum(lightest, _LIGHTEST_WEIGHT), np.ones(count, dtype=bool)),
    )


def _is_smooth_in_one_unknown(potentials: Potentials) -> Mask:
    """Which potentials, priors for one, are a plain line or parabola on [0, 1]. The consensus step solves those."""
    matrix = potentials.matrix
    lowest = potentials.constants + matrix.row_sums(np.minimum(matrix.coefficients, 0))
    has_no_kink = (lowest >= 0) | (potentials.equality & potentials.squared)
    is_smooth: Mask = has_no_kink & (np.bincount(matrix.rows, minlength=matrix.row_count) == 1)
    return is_smooth


def _iterate(problem: _Problem, count: int) -> tuple[Floats, Floats, Floats]:
    """Run `count` iterations. Returns the consensus, and each component's primal and dual residual."""
    matrix, unknowns, rules, components = problem.matrix, problem.unknowns, problem.rules, problem.components
    gain = rules.gain * components.step[rules.component]
    damping = 1 / (1 + gain * rules.softness)
    stiffness = unknowns.stiffness * components.step[unknowns.component]
    mobility = 1 / (stiffness + unknowns.curvature)
    previous = unknowns.value.copy()
    for _ in range(count):
        force = matrix.times(unknowns.value)
        force += rules.constant
        force *= gain
        force += rules.force
        force *= damping
        np.minimum(np.maximum(force, rules.min_force, out=force), rules.max_force, out=force)
        force_change = force - rules.force
        force += force_change
        rules.force += _OVER_RELAXATION * force_change

        consensus = (stiffness * unknowns.value - unknowns.slope - matrix.transposed_times(force)) * mobility
        np.minimum(np.maximum(consensus, 0, out=consensus), 1, out=consensus)
        value_change = consensus - unknowns.value
        unknowns.value += _OVER_RELAXATION * value_change

    unknowns.path_length += np.abs(unknowns.value - previous)
    unknowns.path_sum += unknowns.value
    rules.path_sum += rules.force
    # The primal residual is how far copies are from the consensus; the dual one, how much force is left unbalanced.
    primal = max_by(rules.component, np.abs(force_change) / gain, len(components.step))
    dual = max_by(unknowns.component, np.abs(value_change) * stiffness, len(components.step)) / components.lightest
    return consensus, primal, dual


def _balance(components: _Components, primal: Floats, dual: Floats) -> None:
    """Move each step towards the size at which both residuals are equal."""
    change = np.sqrt((primal + _TINY) / (dual * components.lightest + _TINY))
    components.step = (components.step * change.clip(1 / _MAX_STEP_CHANGE, _MAX_STEP_CHANGE)).clip(*_STEP_RANGE)


def _recentre(problem: _Problem, checks: int) -> None:
    """Move each component that has circled since the last call to the centre of its path, `checks` points long.

    With rules that are not squared, ADMM tends to spiral in on the optimum very slowly.
    """
    unknowns, rules, components = problem.unknowns, problem.rules, problem.components
    advance = max_by(unknowns.component, np.abs(unknowns.value - unknowns.path_start), len(components.step))
    travel = max_by(unknowns.component, unknowns.path_length, len(components.step))
    circled = advance < _CIRCLING * travel
    unknowns.value = np.where(circled[unknowns.component], unknowns.path_sum / checks, unknowns.value)
    rules.force = np.where(circled[rules.component], rules.path_sum / checks, rules.force)
    unknowns.path_start = unknowns.value.copy()
    unknowns.path_length[:] = unknowns.path_sum[:] = rules.path_sum[:] = 0


def _compact(problem: _Problem) -> _Problem:
    running = problem.components.running
    kept_unknowns = running[problem.unknowns.component]
    if not 0 < np.count_nonzero(kept_unknowns) <= (1 - _COMPACT_AT) * len(kept_unknowns):
        return problem
    kept_rules = running[problem.rules.component]
    unknowns, rules = problem.unknowns.select(kept_unknowns), problem.rules.select(kept_rules)
    numbers = renumber(running)
    unknowns.component, rules.component = numbers[unknowns.component], numbers[rules.component]
    return _Problem(
        problem.matrix.select(kept_rules, kept_unknowns), unknowns, rules, problem.components.select(running)
    )
