"""A table of counts, mostly zeros. For one article, making scipy's costs more than using it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_DENSE_UP_TO = 2_000_000  # entries


@dataclass(frozen=True)
class SparseCounts:
    """The entries that aren't zero, row by row. Methods take `values` with one for each."""

    rows: np.ndarray
    columns: np.ndarray
    counts: np.ndarray
    shape: tuple[int, int]

    @classmethod
    def of(cls, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> "SparseCounts":
        """Counts how often each pair of a row and a column is given."""
        codes = rows * shape[1] + columns
        codes.sort()
        [firsts] = changes(np.concatenate([codes, [-1]])).nonzero()
        codes = codes[firsts[:-1]]
        rows = codes // (shape[1] or 1)
        return cls(rows, codes - rows * shape[1], firsts[1:] - firsts[:-1], shape)

    @cached_property
    def starts(self) -> np.ndarray:
        """Where each row starts, and then where the last ends."""
        return self.rows.searchsorted(np.arange(self.shape[0] + 1))

    @cached_property
    def holders(self) -> np.ndarray:
        """How many rows hold each column."""
        return np.bincount(self.columns, minlength=self.shape[1])

    @cached_property
    def totals(self) -> np.ndarray:
        """The sum of each column."""
        return np.bincount(self.columns, self.counts, self.shape[1])

    @property
    def isolated(self) -> np.ndarray:
        """Whether each row shares no column with another. If none shares any, the empty rows."""
        alone = self.row_sums(self.holders[self.columns] > 1) == 0
        return self.row_sums(self.counts) == 0 if alone.all() else alone

    def row(self, index: int) -> slice:
        return slice(self.starts[index], self.starts[index + 1])

    def row_sums(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.rows, values, self.shape[0]).astype(float, copy=False)

    def dot(self, weights: np.ndarray) -> np.ndarray:
        """The counts times a weight for each column."""
        return self.row_sums(self.counts * weights[self.columns])

    def unit(self, values: np.ndarray) -> np.ndarray:
        """The values, scaled so that each row has length 1 unless it is all zeros."""
        return values / np.sqrt(self.row_sums(values * values) + 1e-300)[self.rows]

    def products(self, values: np.ndarray) -> np.ndarray:
        """Rows × rows: the dot product of each with each."""
        shared = self.holders > 1
        numbers = shared.cumsum() * shared  # columns of one row alone fall together in column 0
        width = np.count_nonzero(shared) + 1
        if self.shape[0] * width > _DENSE_UP_TO:
            sparse = self.sparse(values)
            return (sparse @ sparse.T).toarray()
        dense = np.zeros((self.shape[0], width), values.dtype)
        dense[self.rows, numbers[self.columns]] = values
        products = dense[:, 1:] @ dense[:, 1:].T
        products.flat[:: self.shape[0] + 1] = self.row_sums(values * values)
        return products

    def sparse(self, values: np.ndarray) -> "csr_array":
        from scipy.sparse import csr_array

        return csr_array((values, self.columns, self.starts), shape=self.shape)


def changes(values: np.ndarray) -> np.ndarray:
    """Whether each value is the first, or differs from the one before it."""
    return np.concatenate([[True], values[1:] != values[:-1]])


def numbered(rows: Sequence[Sequence[str]]) -> tuple[dict[str, int], np.ndarray]:
    """A number for each distinct word, in order of appearance, and all the words as numbers."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    found = map(numbers.__getitem__, chain.from_iterable(rows))
    words = np.fromiter(found, np.int64, sum(map(len, rows)))
    numbers.default_factory = None
    return numbers, words
