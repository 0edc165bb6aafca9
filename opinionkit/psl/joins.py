"""Finds the substitutions under which a set of atoms are all listed in the database."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from opinionkit.psl.arrays import Ints
from opinionkit.psl.index import Index
from opinionkit.psl.rules import Argument, Atom, Comparison, Constant, Variable
from opinionkit.psl.tables import UNLISTED_ROW, Tables


@dataclass
class Bindings:
    """`size` substitutions: a column of constants for each variable, and of table rows for each joined atom."""

    tables: Tables
    size: int
    constants: dict[Variable, Ints]
    rows: dict[Atom, Ints]

    def binds(self, argument: Argument) -> bool:
        """Whether an argument is a constant, or a variable that has its values already."""
        return isinstance(argument, Constant) or argument in self.constants

    def column(self, argument: Argument) -> Ints:
        """The value of a bound argument under each substitution."""
        if isinstance(argument, Constant):
            return np.full(self.size, self.tables.code(argument.text))
        return self.constants[argument]

    def take(self, chosen: Ints) -> Bindings:
        """The substitutions at these positions."""
        constants = {variable: column[chosen] for variable, column in self.constants.items()}
        return Bindings(self.tables, len(chosen), constants, {atom: rows[chosen] for atom, rows in self.rows.items()})

    def match(self, atom: Atom) -> tuple[Ints, Ints]:
        """All pairs of a substitution and a row of the atom's table that agree on what is bound."""
        index, keys = self._query(atom)
        return index.match(keys, self.size)

    def count_matches(self, atom: Atom) -> int:
        """The number of pairs that `match` would return."""
        index, keys = self._query(atom)
        return index.count_matches(keys, self.size)

    def look_up(self, atom: Atom) -> Ints:
        """The row of a fully bound atom under each substitution, or UNLISTED_ROW."""
        if atom in self.rows:
            return self.rows[atom]
        rows = np.full(self.size, UNLISTED_ROW)
        found, found_rows = self.match(atom)
        rows[found] = found_rows
        return rows

    def extend(self, atom: Atom) -> Bindings:
        """Join with an atom's table."""
        chosen, rows = self.match(atom)
        joined = self.take(chosen)
        joined.rows[atom] = rows
        for argument, column in zip(atom.arguments, self.tables[atom.predicate].columns, strict=True):
            if isinstance(argument, Constant) or argument.summed or argument in self.constants:
                continue
            constants = column[joined.rows[atom]]
            if argument in joined.constants:  # As in Knows(A, A).
                joined = joined.take((joined.constants[argument] == constants).nonzero()[0])
            else:
                joined.constants[argument] = constants
        return joined

    def _query(self, atom: Atom) -> tuple[Index, list[Ints]]:
        positions = tuple(position for position, argument in enumerate(atom.arguments) if self.binds(argument))
        keys = [self.column(atom.arguments[position]) for position in positions]
        return self.tables[atom.predicate].index(positions), keys


def join(tables: Tables, atoms: Sequence[Atom], conditions: Sequence[Comparison] = ()) -> Bindings:
    """Every substitution under which all the atoms are listed and the conditions hold."""
    bindings = Bindings(tables, 1, {}, {})
    waiting = {atom: atom.variables for atom in atoms}
    unchecked = list(conditions)
    while waiting:
        bindings = _apply_conditions(bindings, unchecked)
        atom = _cheapest(waiting, bindings)
        del waiting[atom]
        bindings = bindings.extend(atom)
    return _in_row_order(_apply_conditions(bindings, unchecked), atoms)


def union(alternatives: Sequence[Bindings]) -> Bindings:
    """The distinct substitutions among several sets over the same variables."""
    tables = alternatives[0].tables
    size = sum(bindings.size for bindings in alternatives)
    constants = {
        variable: np.concatenate([bindings.constants[variable] for bindings in alternatives])
        for variable in alternatives[0].constants
    }
    firsts = Index(list(constants.values()), size, tables.base).first_occurrences()
    return Bindings(tables, size, constants, {}).take((firsts == np.arange(size)).nonzero()[0])


def _cheapest(waiting: dict[Atom, set[Variable]], bindings: Bindings) -> Atom:
    """The atom to join next: a mere filter, else the connected one with the fewest matches, else the first."""
    connected = []
    for atom, variables in waiting.items():
        if variables <= bindings.constants.keys():
            return atom
        if not variables.isdisjoint(bindings.constants):
            connected.append(atom)
    return min(connected, key=bindings.count_matches) if len(connected) > 1 else next(iter(connected or waiting))


def _in_row_order(bindings: Bindings, atoms: Sequence[Atom]) -> Bindings:
    """Sort by the rows of the atoms as written.

    The order of the joins varies with the batch. That of a problem's ground rules must not, as sums would round
    differently.
    """
    keys, seen = [], set[Variable]()
    for atom in atoms:
        if not atom.variables <= seen:
            keys.append(bindings.rows[atom])
            seen |= atom.variables
    base = max((len(bindings.tables[atom.predicate].values) for atom in atoms), default=1)
    return bindings.take(Index(keys, bindings.size, base).order)


def _apply_conditions(bindings: Bindings, unchecked: list[Comparison]) -> Bindings:
    """Apply the conditions that can be applied by now, and remove them from `unchecked`."""
    for condition in list(unchecked):
        known, other = condition.left, condition.right
        if not bindings.binds(known):
            known, other = other, known
        if not bindings.binds(known):
            continue
        if bindings.binds(other):
            holds = (bindings.column(known) == bindings.column(other)) == condition.equal
            bindings = bindings.take(holds.nonzero()[0])
            unchecked.remove(condition)
        elif condition.equal and isinstance(other, Variable):
            # Binding it now turns what would be a cross product and a filter into a join.
            bindings.constants[other] = bindings.column(known)
            unchecked.remove(condition)
    return bindings
