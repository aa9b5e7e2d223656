"""TextRank (Mihalcea and Tarau, 2004)."""

import numpy as np

from gistmill.methods.lexrank import LexRank
from gistmill.mmr import mmr_parameters
from gistmill.numeric.pagerank import pagerank, pagerank_by_iteration
from gistmill.parameters import Choice
from gistmill.source import Source


class TextRank(LexRank):
    """LexRank's walk with damping d, over edges of |Si ∩ Sj| / (log |Si| + log |Sj|).

    A sentence is its content words, and one with fewer than two counts as having two.
    """

    parameters = {"d": Choice(0.85, (0.5, 0.85, 0.95), stage="analyse"), **mmr_parameters()}

    def _centrality(self, source: Source) -> np.ndarray:
        matrix, jump = source.term_counts, 1 - self.params["d"]
        logs = np.log(np.maximum(matrix.row_sums(matrix.counts), 2))
        if source.is_short:
            shared = matrix.row_products(np.ones(len(matrix.rows), np.float32))
            weights = shared / (logs[:, None] + logs)
            np.fill_diagonal(weights, 0)
            return pagerank(weights, jump)

        # The edges are never stored, as they would take quadratic memory.
        has_term = matrix.sparse(np.ones(len(matrix.rows)))
        transposed = has_term.T
        factors, to_itself = _factors(logs), has_term.sum(axis=1) / (2 * logs)

        def multiply(p: np.ndarray) -> np.ndarray:
            shared = has_term @ (transposed @ (factors * p[:, None]))
            return (factors * shared).sum(axis=1) - to_itself * p

        return pagerank_by_iteration(multiply, len(source), jump)


def _factors(values: np.ndarray) -> np.ndarray:
    """F, of shape (sentences, k), with (F·Fᵀ)[i, j] = 1 / (values[i] + values[j]).

    A k of about ten is exact to 12 digits.
    """
    distinct, row = np.unique(values, return_inverse=True)
    eigenvalues, eigenvectors = np.linalg.eigh(1 / np.add.outer(distinct, distinct))
    kept = eigenvalues > 1e-13 * eigenvalues.max()
    return (eigenvectors[:, kept] * np.sqrt(eigenvalues[kept]))[row]
