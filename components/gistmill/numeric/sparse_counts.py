"""A sparse matrix of counts. For one article, building scipy's costs more than using it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MAX_DENSE_ENTRIES = 2_000_000


@dataclass(frozen=True)
class SparseCounts:
    """A matrix's non-zero entries, sorted by row and then by column.

    `rows`, `columns` and `counts` have shape (entries,). So has the `values` that some methods
    take in the place of the counts.
    """

    rows: np.ndarray
    columns: np.ndarray
    counts: np.ndarray
    shape: tuple[int, int]

    @classmethod
    def of(cls, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> "SparseCounts":
        """Counts each (row, column) pair in two arrays of the same length."""
        cells = rows * shape[1] + columns  # each pair's index in the flattened matrix
        cells.sort()
        # The -1 starts one more run, whose start is the end of the last real one.
        [bounds] = run_starts(np.concatenate([cells, [-1]])).nonzero()
        distinct = cells[bounds[:-1]]
        rows = distinct // (shape[1] or 1)
        return cls(rows, distinct - rows * shape[1], bounds[1:] - bounds[:-1], shape)

    @cached_property
    def starts(self) -> np.ndarray:
        """(rows + 1,): the index of each row's first entry, and then the number of entries."""
        return self.rows.searchsorted(np.arange(self.shape[0] + 1))

    @cached_property
    def document_frequency(self) -> np.ndarray:
        """(columns,): how many rows have an entry in each column."""
        return np.bincount(self.columns, minlength=self.shape[1])

    @cached_property
    def totals(self) -> np.ndarray:
        """(columns,): the sum of each column."""
        return np.bincount(self.columns, self.counts, self.shape[1])

    @property
    def is_isolated(self) -> np.ndarray:
        """(rows,): whether a row shares no column with another.

        If that is true of them all, only the empty rows count as isolated.
        """
        alone = self.row_sums(self.document_frequency[self.columns] > 1) == 0
        return self.row_sums(self.counts) == 0 if alone.all() else alone

    def row(self, index: int) -> slice:
        """Which entries are in this row."""
        return slice(self.starts[index], self.starts[index + 1])

    def row_sums(self, values: np.ndarray) -> np.ndarray:
        """(rows,): the sum of each row's values."""
        return np.bincount(self.rows, values, self.shape[0]).astype(float, copy=False)

    def dot(self, weights: np.ndarray) -> np.ndarray:
        """(rows,): the matrix times `weights`, whose shape is (columns,)."""
        return self.row_sums(self.counts * weights[self.columns])

    def normalized(self, values: np.ndarray) -> np.ndarray:
        """(entries,): the values, scaled so that each row has length 1 unless it is all zeros."""
        return values / np.sqrt(self.row_sums(values * values) + 1e-300)[self.rows]

    def row_products(self, values: np.ndarray) -> np.ndarray:
        """(rows, rows): the dot product of each row with each."""
        shared = self.document_frequency > 1
        # A column with one entry adds only to the diagonal, so all of those go to column 0.
        dense_column = shared.cumsum() * shared
        width = np.count_nonzero(shared) + 1
        if self.shape[0] * width > _MAX_DENSE_ENTRIES:
            sparse = self.sparse(values)
            return (sparse @ sparse.T).toarray()
        dense = np.zeros((self.shape[0], width), values.dtype)
        dense[self.rows, dense_column[self.columns]] = values
        row_products = dense[:, 1:] @ dense[:, 1:].T
        row_products.flat[:: self.shape[0] + 1] = self.row_sums(values * values)
        return row_products

    def sparse(self, values: np.ndarray) -> "csr_array":
        """(rows, columns): the values as scipy's matrix."""
        from scipy.sparse import csr_array

        return csr_array((values, self.columns, self.starts), shape=self.shape)


def run_starts(values: np.ndarray) -> np.ndarray:
    """Whether each value is the first, or differs from the one before it."""
    return np.concatenate([[True], values[1:] != values[:-1]])


def token_ids(rows: Sequence[Sequence[str]]) -> tuple[dict[str, int], np.ndarray]:
    """A number for each distinct word, in order of appearance, and all the words as numbers."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    found = map(numbers.__getitem__, chain.from_iterable(rows))
    words = np.fromiter(found, np.int64, sum(map(len, rows)))
    numbers.default_factory = None
    return numbers, words
