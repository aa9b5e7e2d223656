"""Latent semantic analysis (Steinberger and Ježek, 2004)."""

from collections.abc import Sequence

import numpy as np

from gistmill.length import Length
from gistmill.methods.base import Method
from gistmill.mmr import mmr_offer, mmr_parameters
from gistmill.parameters import Int, Params
from gistmill.runtime.threads import one_thread
from gistmill.selection import Offer
from gistmill.source import Source

# Sentences. Past this, finding only some topics is quicker. It needs scipy, a slow import.
_MAX_FULL_DECOMPOSITION = 150


class LSA(Method[np.ndarray]):
    """s_k = √(Σ_i v_ki² · σ_i²) over the first `topics` singular vectors of the TF-IDF matrix.

    A sentence that shares no term with another scores 0, or it would be a topic of its own.
    """

    parameters = {"topics": Int(3, 1, 10, stage="analyse"), **mmr_parameters()}

    def analyse(self, sources: Sequence[Source]) -> list[np.ndarray]:
        return [_scores(source, self.params["topics"]) for source in sources]

    @classmethod
    def offer(
        cls, source: Source, analysis: np.ndarray, params: Params, length: Length | None
    ) -> Offer:
        return mmr_offer(source, analysis, params)


def _scores(source: Source, topics: int) -> np.ndarray:
    matrix = source.term_counts
    values = matrix.counts * source.idf[matrix.columns] * ~matrix.is_isolated[matrix.rows]
    if not values.any():
        return np.zeros(len(source))
    decompose = _by_lanczos if len(source) > _MAX_FULL_DECOMPOSITION else _by_full_decomposition
    weights = decompose(source, values, topics)
    return np.sqrt(weights.sum(axis=1)).round(9)


def _by_full_decomposition(source: Source, values: np.ndarray, topics: int) -> np.ndarray:
    """(sentences, topics): v²σ², from the `values` of the entries of `term_counts`."""
    with one_thread():
        eigenvalues, vectors = np.linalg.eigh(source.term_counts.row_products(values))
    return vectors[:, -topics:] ** 2 * np.abs(eigenvalues[-topics:])


def _by_lanczos(source: Source, values: np.ndarray, topics: int) -> np.ndarray:
    """The same, finding only the strongest topics."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    matrix = source.term_counts.sparse(values)
    transposed, count = matrix.T, len(source)
    row_products = LinearOperator((count, count), lambda v: matrix @ (transposed @ v), dtype=float)
    with one_thread():
        eigenvalues, vectors = eigsh(row_products, topics, tol=1e-6, rng=0)
    # Multiplied by the matrix once more, so that copies of a sentence tie exactly.
    return (row_products @ vectors) ** 2 / np.maximum(eigenvalues, 1e-9)
