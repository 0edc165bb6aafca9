"""Applies a program to a database, giving the ground rules that inference has to weigh."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from opinionkit.errors import InputError
from opinionkit.psl.arrays import Floats, Ints, sum_by
from opinionkit.psl.database import Database
from opinionkit.psl.joins import Bindings, join, union
from opinionkit.psl.potentials import Matrix, Potentials
from opinionkit.psl.rules import Atom, Implication, LinearRelation, Program, Variable
from opinionkit.psl.tables import OBSERVED, Table, Tables

# A sum of observations such as 0.1 + 0.9 may miss its bound by a rounding error, and is then still satisfied.
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Summand:
    """One atom of a rule, across the rule's groundings: `groundings[i]` holds `coefficient` times atom `rows[i]`."""

    table: Table
    coefficient: float
    groundings: Ints
    rows: Ints


@dataclass(frozen=True)
class GroundRule:
    """All groundings of one rule. An implication has a summand for each of its disjuncts, in their order."""

    count: int
    constant: float
    summands: list[Summand]


@dataclass(frozen=True)
class Grounding:
    """A program applied to a database: each rule's groundings, and the potentials that they give."""

    program: Program
    tables: Tables
    rules: list[GroundRule]
    potentials: Potentials

    def unknowns(self, predicate: str) -> Ints:
        """The unknown of each target row of a predicate."""
        if predicate.lower() not in self.tables.targets:
            raise InputError(f"{predicate} is neither in the rules nor among the targets")
        return self.tables.targets[predicate.lower()]

    def weights(self) -> Floats:
        """The weight of each rule of the program, infinite for a hard one."""
        return np.array([np.inf if rule.weight is None else rule.weight for rule in self.program.rules], dtype=float)

    def objective(self, values: Floats) -> float:
        """The weighted penalties, summed over the groundings of weighted rules that depend on a target."""
        weights = np.nan_to_num(self.weights(), posinf=0)
        return float((weights[self.potentials.rules] * self.potentials.penalties(values)).sum())


def ground(program: Program, database: Database) -> Grounding:
    """Applies every rule to the database, leaving out the ground rules that no values could violate."""
    tables = Tables(program, database)
    rules = [
        _ground_implication(rule.formula, tables)
        if isinstance(rule.formula, Implication)
        else _ground_relation(rule.formula, tables)
        for rule in program.rules
    ]
    return Grounding(program, tables, rules, _drop_trivial(_assemble(program, rules, tables.unknown_count)))


def _ground_implication(implication: Implication, tables: Tables) -> GroundRule:
    disjuncts = implication.disjuncts
    if not any(tables[literal.atom.predicate].is_open for literal in disjuncts):
        return GroundRule(0, 0.0, [])
    # An unlisted atom under a negation satisfies the rule, and an unlisted open atom does not exist.
    listed = [literal.atom for literal in disjuncts if literal.negated or tables[literal.atom.predicate].is_open]
    bindings = join(tables, listed, implication.conditions)
    # The distance to satisfaction is 1 minus the sum of the disjuncts, a negated atom being worth 1 minus the atom.
    summands = [_summand(literal.atom, 1.0 if literal.negated else -1.0, bindings) for literal in disjuncts]
    return GroundRule(bindings.size, 1.0 - sum(literal.negated for literal in disjuncts), summands)


def _ground_relation(relation: LinearRelation, tables: Tables) -> GroundRule:
    required = [atom for atom in relation.atoms if tables[atom.predicate].is_open and not atom.is_sum]
    # Sums may be empty and closed atoms unlisted, so any one of them is enough to give a remaining variable its value.
    leaders = [atom for atom in relation.atoms if not atom.variables <= _variables(required)]
    if leaders:
        bindings = union([join(tables, _cover([*required, leader], leaders)) for leader in leaders])
    else:
        bindings = join(tables, required)
    pairs = zip(relation.atoms, relation.coefficients, strict=True)
    return GroundRule(bindings.size, relation.constant, [_summand(atom, factor, bindings) for atom, factor in pairs])


def _variables(atoms: Sequence[Atom]) -> set[Variable]:
    return {variable for atom in atoms for variable in atom.variables}


def _cover(atoms: list[Atom], candidates: Sequence[Atom]) -> list[Atom]:
    """The atoms, and as many candidates as it takes to bind all the candidates' variables."""
    for candidate in candidates:
        if not candidate.variables <= _variables(atoms):
            atoms = [*atoms, candidate]
    return atoms


def _summand(atom: Atom, coefficient: float, bindings: Bindings) -> Summand:
    groundings, rows = bindings.match(atom) if atom.is_sum else (np.arange(bindings.size), bindings.look_up(atom))
    return Summand(bindings.tables[atom.predicate], coefficient, groundings, rows)


def _assemble(program: Program, rules: Sequence[GroundRule], unknown_count: int) -> Potentials:
    constants, matrices = [np.empty(0)], [_stack([], 0, unknown_count)]
    for rule in rules:
        constant = np.full(rule.count, rule.constant, dtype=float)
        for summand in rule.summands:
            constant += summand.coefficient * sum_by(summand.groundings, summand.table.values[summand.rows], rule.count)
        constants.append(constant)
        matrices.append(
            _stack([summand for summand in rule.summands if summand.table.is_open], rule.count, unknown_count)
        )

    starts = np.cumsum([0, *(matrix.row_count for matrix in matrices)])
    matrix = Matrix(
        int(starts[-1]),
        unknown_count,
        np.concatenate([part.rows + start for part, start in zip(matrices, starts[:-1], strict=True)]),
        np.concatenate([part.columns for part in matrices]),
        np.concatenate([part.coefficients for part in matrices]),
    )
    origins = np.arange(len(rules)).repeat([rule.count for rule in rules])
    squared = np.array([rule.squared for rule in program.rules], dtype=bool)
    formulas = [rule.formula for rule in program.rules]
    equality = np.array([isinstance(formula, LinearRelation) and formula.equality for formula in formulas], dtype=bool)
    return Potentials(matrix, np.concatenate(constants), origins, squared[origins], equality[origins])


def _stack(summands: Sequence[Summand], count: int, unknown_count: int) -> Matrix:
    """The matrix of one rule, given its summands over open predicates."""
    nothing = np.empty(0, dtype=np.int64)
    rows = np.concatenate([nothing, *(summand.groundings for summand in summands)])
    columns = np.concatenate([nothing, *(summand.table.unknowns[summand.rows] for summand in summands)])
    coefficients = np.array([summand.coefficient for summand in summands], dtype=float)
    coefficients = coefficients.repeat([len(summand.rows) for summand in summands])
    kept = columns != OBSERVED
    if len({id(summand.table) for summand in summands}) < len(summands):
        # One unknown may fill several places of a grounding, as in Knows(A, B) = Knows(B, A) where A is B.
        cells, cell_of_entry = np.unique(rows[kept] * unknown_count + columns[kept], return_inverse=True)
        coefficients = sum_by(cell_of_entry, coefficients[kept], len(cells))
        rows, columns = np.divmod(cells, max(unknown_count, 1))
        kept = np.ones(len(cells), dtype=bool)
    kept &= coefficients != 0
    return Matrix(count, unknown_count, rows[kept], columns[kept], coefficients[kept])


def _drop_trivial(potentials: Potentials) -> Potentials:
    """Keep the ground rules that have an unknown, and that some values in [0, 1] would violate."""
    matrix = potentials.matrix
    highest = potentials.constants + matrix.row_sums(np.maximum(matrix.coefficients, 0))
    has_unknown = np.bincount(matrix.rows, minlength=matrix.row_count) > 0
    return potentials.select(has_unknown & (potentials.equality | (highest > _ROUNDING)))
