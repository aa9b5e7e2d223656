"""TextRank (Mihalcea and Tarau, 2004)."""

import numpy as np

from gistmill.methods.lexrank import LexRank
from gistmill.mmr import mmr_parameters
from gistmill.numeric.pagerank import pagerank, walked
from gistmill.parameters import Choice
from gistmill.source import Source


class TextRank(LexRank):
    """LexRank's walk with damping d, over edges of |Si ∩ Sj| / (log |Si| + log |Sj|).

    A sentence is its content words, and one with fewer than two counts as having two.
    """

    parameters = {"d": Choice(0.85, (0.5, 0.85, 0.95), stage="analyse"), **mmr_parameters()}

    def _centrality(self, source: Source) -> np.ndarray:
        cells, jump = source.term_counts, 1 - self.params["d"]
        logs = np.log(np.maximum(cells.row_sums(cells.counts), 2))
        if source.is_short:
            weights = cells.products(np.ones(len(cells.rows), np.float32)) / (logs[:, None] + logs)
            weights.flat[:: len(source) + 1] = 0
            return pagerank(weights, jump)

        transposed = (holds := cells.sparse(np.ones(len(cells.rows)))).T
        factors, to_itself = _factors(logs), holds.sum(axis=1) / (2 * logs)

        def weigh(p: np.ndarray) -> np.ndarray:
            shared = holds @ (transposed @ (factors * p[:, None]))
            return (factors * shared).sum(axis=1) - to_itself * p

        return walked(weigh, len(source), jump)


def _factors(values: np.ndarray) -> np.ndarray:
    """F with (F·Fᵀ)[i, j] = 1 / (values[i] + values[j]). About ten columns reach 12 digits."""
    distinct, row = np.unique(values, return_inverse=True)
    sizes, directions = np.linalg.eigh(1 / np.add.outer(distinct, distinct))
    kept = sizes > 1e-13 * sizes.max()
    return (directions[:, kept] * np.sqrt(sizes[kept]))[row]
