"""A database in the form that joins need: distinct rows, compact constants and numbered targets."""

from dataclasses import dataclass, field

import numpy as np

from opinionkit.errors import InputError
from opinionkit.psl.arrays import Floats, Ints, renumber
from opinionkit.psl.database import Database
from opinionkit.psl.index import Index
from opinionkit.psl.rules import Program

OBSERVED = -1
UNLISTED_ROW = -1


@dataclass
class Table:
    """The atoms of one predicate. `values` and `unknowns` end with an extra false atom, at UNLISTED_ROW."""

    columns: list[Ints]
    values: Floats  # 0 for a target.
    unknowns: Ints  # A target's number among all targets, or OBSERVED.
    is_open: bool
    base: int
    indexes: dict[tuple[int, ...], Index] = field(default_factory=dict)

    def index(self, positions: tuple[int, ...]) -> Index:
        """An index of the rows by the arguments at these positions. It is built once."""
        if positions not in self.indexes:
            columns = [self.columns[position] for position in positions]
            self.indexes[positions] = Index(columns, len(self.columns[0]), self.base)
        return self.indexes[positions]


class Tables:
    """A table for each predicate that the program names or that has targets."""

    def __init__(self, program: Program, database: Database) -> None:
        self._database = database
        self._unlisted_codes: dict[str, int] = {}
        self._tables: dict[str, Table] = {}
        self.unknown_count = 0
        self.targets: dict[str, Ints] = {}  # The unknown of each target row, as the rows were given.

        predicates = sorted({*program.predicates, *database.targets})
        rows = {predicate: self._gather(predicate, program) for predicate in predicates}
        codes = np.concatenate([np.zeros(1, np.int64), *(block.ravel() for block in rows.values())])
        # Small numbers, the usual case, pack into keys as they are. Others need a sort to become small.
        self._ranked = None if codes.min() >= 0 and codes.max() < 2**31 else np.unique(codes)
        self._constant_count = int(codes.max()) + 1 if self._ranked is None else len(self._ranked)
        # Constants that only the rules name get codes too, and there are fewer of them than characters.
        self.base = self._constant_count + sum(len(rule.text) for rule in program.rules)
        for predicate in predicates:
            self._tables[predicate] = self._build(predicate, rows[predicate])

    def __getitem__(self, predicate: str) -> Table:
        return self._tables[predicate]

    def code(self, constant: str) -> int:
        """The number that stands for a quoted constant in the tables."""
        code = self._database.code(constant)
        if code is not None and self._ranked is None and 0 <= code < self._constant_count:
            return code
        if code is not None and self._ranked is not None and code in self._ranked:
            return int(self._ranked.searchsorted(code))
        return self._unlisted_codes.setdefault(constant, self._constant_count + len(self._unlisted_codes))

    def _gather(self, predicate: str, program: Program) -> Ints:
        """A predicate's observed rows, then its target rows."""
        database = self._database
        arity = database.arities.get(predicate) or program.predicates.get(predicate, 1)
        if program.predicates.get(predicate, arity) != arity:
            raise InputError(
                f"{predicate} has arity {program.predicates[predicate]} in the rules but {arity} in its rows"
            )
        observed = [rows for rows, _ in database.observations.get(predicate, [])]
        return np.concatenate([np.empty((0, arity), np.int64), *observed, *database.targets.get(predicate, [])])

    def _build(self, predicate: str, rows: Ints) -> Table:
        truths = [values for _, values in self._database.observations.get(predicate, [])]
        observed_count = sum(map(len, truths))
        values = np.concatenate([*truths, np.zeros(len(rows) - observed_count + 1)])
        compact = rows if self._ranked is None else self._ranked.searchsorted(rows)
        unknowns = np.full(len(values), OBSERVED)
        table = Table(list(compact.T.copy()), values, unknowns, predicate in self._database.targets, self.base)
        index = table.index(tuple(range(rows.shape[1])))
        if index.is_unique:
            self.targets[predicate] = unknowns[observed_count:-1] = self._new_unknowns(len(rows) - observed_count)
            return table

        firsts = index.first_occurrences()
        is_target = np.arange(len(rows)) >= observed_count
        for clashes, cause in (
            (is_target != is_target[firsts], "is both observed and a target"),
            (values[:-1] != values[firsts], "is observed with two different values"),
        ):
            if clashes.any():
                raise InputError(f"{self._database.describe(predicate, rows[clashes.argmax()])} {cause}")
        is_first = firsts == np.arange(len(rows))
        is_new = is_first & is_target
        unknowns[:-1][is_target] = self._new_unknowns(int(is_new.sum()))[renumber(is_new)[firsts[is_target]]]
        self.targets[predicate] = unknowns[observed_count:-1]
        kept = np.append(is_first, True)
        columns = [column[is_first] for column in table.columns]
        return Table(columns, values[kept], unknowns[kept], table.is_open, self.base)

    def _new_unknowns(self, count: int) -> Ints:
        self.unknown_count += count
        return np.arange(self.unknown_count - count, self.unknown_count)
