"""Latent semantic analysis (Steinberger and Ježek, 2004)."""

from collections.abc import Sequence

import numpy as np

from gistmill.length import Length
from gistmill.methods.base import Method
from gistmill.mmr import mmr_offer, mmr_parameters
from gistmill.parameters import Int, Params
from gistmill.selection import Offer
from gistmill.source import Source

_MOST_TOPICS = 10
_DENSE_UP_TO = 300  # sentences


class LSA(Method[np.ndarray]):
    """s_k = √(Σ_i v_ki² · σ_i²) over the first `topics` singular vectors of the TF-IDF matrix."""

    parameters = {"topics": Int(3, 1, _MOST_TOPICS), **mmr_parameters()}

    def analyse(self, sources: Sequence[Source]) -> list[np.ndarray]:
        return [_squared_weights(source) for source in sources]

    @classmethod
    def offer(
        cls, source: Source, analysis: np.ndarray, params: Params, length: Length | None
    ) -> Offer:
        scores = np.sqrt(analysis[:, : params["topics"]].sum(axis=1))
        return mmr_offer(source, scores.round(9), params)


def _squared_weights(source: Source) -> np.ndarray:
    """Sentences × topics of v²σ², the strongest topic first."""
    values = source.cells.counts * source.idf[source.cells.columns]
    if len(source) <= _DENSE_UP_TO:
        squares, vectors = np.linalg.eigh(source.cells.products(values))
        return (vectors**2 * squares.clip(0))[:, : -_MOST_TOPICS - 1 : -1].copy()
    matrix = source.cells.sparse(values)
    if not matrix.nnz:
        return np.zeros((len(source), 1))
    from sklearn.utils.extmath import randomized_svd

    vectors, values, _ = randomized_svd(matrix, _MOST_TOPICS, n_iter=20, random_state=0)
    return (vectors * values) ** 2
