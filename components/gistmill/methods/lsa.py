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

_ALL_UP_TO = 100  # sentences; past this, finding only some topics is quicker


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
    cells = source.term_counts
    values = cells.counts * source.idf[cells.columns] * ~cells.isolated[cells.rows]
    if not values.any():
        return np.zeros(len(source))
    weights = (_by_lanczos if len(source) > _ALL_UP_TO else _by_all)(source, values, topics)
    return np.sqrt(weights.sum(axis=1)).round(9)


def _by_all(source: Source, values: np.ndarray, topics: int) -> np.ndarray:
    """Sentences × topics of v²σ²."""
    with one_thread():
        squares, vectors = np.linalg.eigh(source.term_counts.products(values))
    return vectors[:, -topics:] ** 2 * np.abs(squares[-topics:])


def _by_lanczos(source: Source, values: np.ndarray, topics: int) -> np.ndarray:
    from scipy.sparse.linalg import LinearOperator, eigsh

    transposed, count = (matrix := source.term_counts.sparse(values)).T, len(source)
    products = LinearOperator((count, count), lambda v: matrix @ (transposed @ v), dtype=float)
    with one_thread():
        squares, vectors = eigsh(products, topics, tol=1e-6, rng=0)
    # Through the matrix once more, so that copies of a sentence tie exactly.
    return (products @ vectors) ** 2 / np.maximum(squares, 1e-9)
