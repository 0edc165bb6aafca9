"""Ground rules as a sparse matrix of linear forms over the unknowns."""

from dataclasses import dataclass, replace

import numpy as np

from opinionkit.psl.arrays import Floats, Ints, Mask, renumber, sum_by


@dataclass(frozen=True)
class Matrix:
    """A sparse matrix with a row for each ground rule and a column for each unknown, as a list of entries.

    It stands in for `scipy.sparse`, which takes 0.16 s to import and is no faster on the batches of op-sources.
    """

    row_count: int
    column_count: int
    rows: Ints
    columns: Ints
    coefficients: Floats

    def times(self, column_values: Floats) -> Floats:
        """The product of the matrix and a vector."""
        products = column_values.take(self.columns)
        products *= self.coefficients
        return sum_by(self.rows, products, self.row_count)

    def transposed_times(self, row_values: Floats) -> Floats:
        """The product of the matrix's transpose and a vector."""
        products = row_values.take(self.rows)
        products *= self.coefficients
        return sum_by(self.columns, products, self.column_count)

    def row_sums(self, entry_values: Floats) -> Floats:
        """For each row, the sum of the values that are given for its entries."""
        return sum_by(self.rows, entry_values, self.row_count)

    def select(self, rows: Mask, columns: Mask | None = None) -> Matrix:
        """The submatrix, with its entries in the same order."""
        if columns is None:
            columns = np.ones(self.column_count, dtype=bool)
        kept = (rows[self.rows] & columns[self.columns]).nonzero()[0]
        return Matrix(
            int(np.count_nonzero(rows)),
            int(np.count_nonzero(columns)),
            renumber(rows)[self.rows[kept]],
            renumber(columns)[self.columns[kept]],
            self.coefficients[kept],
        )

    def components(self) -> tuple[int, Ints, Ints]:
        """The number of connected components, the component of each row, and that of each column."""
        anchors = np.zeros(self.row_count, dtype=np.int64)
        anchors[self.rows] = self.columns
        roots = np.arange(self.column_count)
        left, right = anchors[self.rows], self.columns
        while len(apart := (left != right).nonzero()[0]):
            left, right = left[apart], right[apart]
            np.minimum.at(roots, np.maximum(left, right), np.minimum(left, right))
            while ((grandparents := roots[roots]) != roots).any():
                roots = grandparents
            left, right = roots[left], roots[right]
        is_root = roots == np.arange(self.column_count)
        of_columns = renumber(is_root)[roots]
        return int(np.count_nonzero(is_root)), of_columns[anchors], of_columns


@dataclass(frozen=True)
class Potentials:
    """Ground rules. Each is violated by the amount that `matrix @ unknowns + constants` exceeds 0."""

    matrix: Matrix
    constants: Floats
    rules: Ints  # The position in the program of the rule that each one comes from.
    squared: Mask
    equality: Mask  # Also violated by falling below 0.

    def penalties(self, values: Floats) -> Floats:
        """Each ground rule's distance to satisfaction, squared where the rule says so, before weighting."""
        excess = self.matrix.times(values) + self.constants
        distances = np.where(self.equality, np.abs(excess), np.maximum(excess, 0))
        return np.where(self.squared, distances * distances, distances)

    def select(self, rows: Mask, unknowns: Mask | None = None) -> Potentials:
        """The ground rules of these rows, over these unknowns or all of them."""
        matrix = self.matrix.select(rows, unknowns)
        return Potentials(matrix, self.constants[rows], self.rules[rows], self.squared[rows], self.equality[rows])

    def given(self, values: Floats) -> Potentials:
        """The problem that remains over the unknowns whose value is NaN, when the others are fixed."""
        free = np.isnan(values)
        constants = self.constants + self.matrix.times(np.where(free, 0, values))
        has_free = np.zeros(self.matrix.row_count, dtype=bool)
        has_free[self.matrix.rows[free[self.matrix.columns]]] = True
        return replace(self, constants=constants).select(has_free, free)
