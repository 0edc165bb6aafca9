"""Random programs, grounded by enumerating constants and solved by SciPy, as a reference for the engine."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize

from opinionkit.psl import Database, infer, parse_rules
from opinionkit.psl.grounding import ground
from opinionkit.psl.rules import Constant, Implication

CONSTANTS = ["a", "b", "7"]
ARITIES = {"p": 1, "q": 2, "x": 1, "y": 2}
OPEN = {"x", "y"}
WEIGHTED = [
    "P(A) -> X(A)",
    "Q(A, B) & X(A) -> X(B)",
    "Q(A, B) & !X(A) & A != B -> Y(A, B) | X(B)",
    "Y(A, B) & Y(B, C) -> Y(A, C)",
    "P(A) & P(B) -> Y(A, B) | Y(B, A)",
    "Y(A, A) -> !X(A)",
    "Y(A, 'b') & !P(A) -> X('7')",
    "X(A) & Q(B, C) & A == B -> Y(C, A)",
    "X(A) & A != 'nobody' & 'x' != 'y' -> P(A)",
    "Q(A, B) & A == 'a' -> X(B) | Q(B, 'nobody')",
    "!X(A)",
    "!Y(A, B)",
    "Y(A, B)",
    "X(A) = 0.3",
    "X(A) <= P(A)",
    "X(A) >= 0.5 * Q(A, B)",
    "Y(A, +B) + Y(+C, A) >= 1.5",
    "2 * X(A) - Y(A, +B) = Q(A, +C) / 2",
    "X(+A) = 1",
]
HARD = ["Y(A, +B) <= 2 .", "Y(A, B) = Y(B, A) .", "X(A) & P(A) -> P('b') | X('a') | X('7') .", "X(+A) <= 2.5 ."]


def random_case(seed):
    random = np.random.default_rng(seed)
    lines = [f"{random.uniform(0.1, 5):.2f}: {rule}{random.choice(['', ' ^2'])}" for rule in random.choice(WEIGHTED, 7)]
    program = parse_rules("\n".join([*lines, *random.choice(HARD, 2, replace=False)]))
    database, observed, targets = Database(), {}, []
    for predicate, arity in ARITIES.items():
        if predicate in OPEN:
            database.target(predicate, [])
        for row in product(CONSTANTS, repeat=arity):
            if predicate in OPEN and random.random() < 0.7:
                targets.append((predicate, row))
                database.target(predicate, [row])
            elif random.random() < 0.6:
                # Open atoms are observed low, which keeps the hard rules satisfiable.
                observed[predicate, row] = random.choice([0, 0.25] if predicate in OPEN else [0, 0.25, 0.75, 1])
                database.observe(predicate, [row], [observed[predicate, row]])
    return program, database, observed, targets


def substitutions(variables):
    variables = sorted(variables)
    return [dict(zip(variables, values, strict=True)) for values in product(CONSTANTS, repeat=len(variables))]


def resolve(argument, substitution):
    return argument.text if isinstance(argument, Constant) else substitution[argument]


def expand(atom, substitution):
    """The ground atoms that an atom stands for: one, or many for a sum."""
    summed = [argument for argument in atom.arguments if getattr(argument, "summed", False)]
    return [
        (atom.predicate, tuple(resolve(argument, substitution | more) for argument in atom.arguments))
        for more in substitutions(summed)
    ]


def enumerate_groundings(formula, listed):
    """Yields the substitution, constant and (ground atom, coefficient) pairs of each grounding."""
    if isinstance(formula, Implication):
        literals = [(literal.atom, literal.negated) for literal in formula.head]
        literals += [(literal.atom, not literal.negated) for literal in formula.body]
        summands = [(atom, 1 if negated else -1) for atom, negated in literals]
        constant, conditions = 1 - sum(negated for _, negated in literals), formula.conditions
    else:
        summands = list(zip(formula.atoms, formula.coefficients, strict=True))
        constant, conditions = formula.constant, ()
    for substitution in substitutions({variable for atom, _ in summands for variable in atom.variables}):
        present = [atom for atom, _ in summands if listed.intersection(expand(atom, substitution))]
        if any(atom.predicate in OPEN and not atom.is_sum and atom not in present for atom, _ in summands):
            continue
        if {variable for atom in present for variable in atom.variables} != set(substitution):
            continue
        if all((resolve(c.left, substitution) == resolve(c.right, substitution)) == c.equal for c in conditions):
            pairs = [(key, factor) for atom, factor in summands for key in expand(atom, substitution)]
            yield substitution, constant, pairs


def brute_force(program, observed, targets):
    """The rule number, constant and dense coefficients of each ground rule that is not trivial."""
    for number, rule in enumerate(program.rules):
        for _, constant, pairs in enumerate_groundings(rule.formula, {*observed, *targets}):
            offset = constant + sum(factor * observed.get(key, 0) for key, factor in pairs)
            row = np.array([sum(factor for key, factor in pairs if key == target) for target in targets], dtype=float)
            if row.any() and (is_equality(rule) or offset + row.clip(0).sum() > 0):
                yield number, offset, row


def is_equality(rule):
    return getattr(rule.formula, "equality", False)


@pytest.mark.parametrize("seed", range(40))
def test_grounding_matches_enumeration(seed):
    program, database, observed, targets = random_case(seed)
    potentials = ground(program, database).potentials
    dense = np.zeros((potentials.matrix.row_count, len(targets)))
    dense[potentials.matrix.rows, potentials.matrix.columns] = potentials.matrix.coefficients
    found = zip(potentials.rules, potentials.constants, dense, strict=True)
    assert Counter((number, offset, *row) for number, offset, row in found) == Counter(
        (number, offset, *row) for number, offset, row in brute_force(program, observed, targets)
    )


@pytest.mark.parametrize("seed", range(25))
def test_optimum_matches_scipy(seed):
    program, database, observed, targets = random_case(seed)
    numbers, offsets, rows = map(np.array, zip(*brute_force(program, observed, targets), strict=True))
    rules = [program.rules[number] for number in numbers]
    weights = np.array([rule.weight or 0 for rule in rules])
    powers = np.array([2 if rule.squared else 1 for rule in rules])
    equalities = np.array([is_equality(rule) for rule in rules])

    # A slack for each weighted ground rule, at least its distance to satisfaction, makes the problem smooth.
    count, soft = len(targets), weights > 0
    slacks = np.eye(len(rules))[:, soft]
    sides = np.vstack([np.hstack([-rows, slacks]), np.hstack([rows, slacks])[equalities]])
    margins = np.concatenate([-offsets, offsets[equalities]]) + 1e-9
    reference = minimize(
        lambda x: weights[soft] @ x[count:] ** powers[soft],
        np.concatenate([np.zeros(count), np.full(soft.sum(), 3)]),
        jac=lambda x: np.concatenate([np.zeros(count), weights[soft] * powers[soft] * x[count:] ** (powers[soft] - 1)]),
        bounds=[(0, 1)] * count + [(0, None)] * soft.sum(),
        constraints={"type": "ineq", "fun": lambda x: sides @ x + margins, "jac": lambda x: sides},
        method="SLSQP",
        options={"ftol": 1e-10, "maxiter": 500},
    )

    solution = infer(program, database, tolerance=1e-6)
    excess = rows @ np.concatenate([solution.values("x"), solution.values("y")]) + offsets
    distances = np.where(equalities, abs(excess), excess.clip(0))
    assert solution.converged
    assert distances[~soft].max(initial=0) < 1e-4
    assert weights @ distances**powers == pytest.approx(reference.fun, abs=1e-3)
    assert solution.objective == pytest.approx(reference.fun, abs=1e-3)


@pytest.mark.parametrize("seed", range(15))
def test_support_matches_enumeration(seed):
    program, database, observed, targets = random_case(seed)
    solution = infer(program, database)
    truth = observed | dict(zip(targets, [*solution.values("x"), *solution.values("y")], strict=True))
    expected = np.zeros((len(targets), len(program.rules)))
    for number, rule in enumerate(program.rules):
        if rule.weight is None or not isinstance(rule.formula, Implication):
            continue
        for substitution, _, _ in enumerate_groundings(rule.formula, set(truth)):
            body = [abs(part.negated - truth.get(expand(part.atom, substitution)[0], 0)) for part in rule.formula.body]
            heads = {expand(part.atom, substitution)[0] for part in rule.formula.head if not part.negated}
            for head in heads.intersection(targets):
                expected[targets.index(head), number] += rule.weight * max(0, sum(body) - len(body) + 1)
    assert np.vstack([solution.support("x"), solution.support("y")]) == pytest.approx(expected)
