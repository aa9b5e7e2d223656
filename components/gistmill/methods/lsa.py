"""Latent semantic analysis (Steinberger and Ježek, 2004)."""

from collections.abc import Sequence

import numpy as np

from gistmill.length import Length
from gistmill.methods.base import Method
from gistmill.mmr import mmr_offer, mmr_parameters
from gistmill.parameters import Int, Params
from gistmill.selection import Offer
from gistmill.source import Source
from gistmill.threads import one_thread

_MOST_TOPICS = 10
_ALL_UP_TO = 130  # sentences; past this, finding only some topics is quicker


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
    if not len(values):
        return np.zeros((len(source), 1))
    if len(source) > _ALL_UP_TO:
        return _strongest(source, values)[:, ::-1]
    with one_thread():
        squares, vectors = np.linalg.eigh(source.cells.products(values))
    return vectors[:, : -_MOST_TOPICS - 1 : -1] ** 2 * np.abs(squares[: -_MOST_TOPICS - 1 : -1])


def _strongest(source: Source, values: np.ndarray) -> np.ndarray:
    from scipy.sparse.linalg import LinearOperator, eigsh

    transposed, count = (matrix := source.cells.sparse(values)).T, len(source)
    products = LinearOperator((count, count), lambda v: matrix @ (transposed @ v), dtype=float)
    with one_thread():
        squares, vectors = eigsh(products, _MOST_TOPICS, tol=1e-6, rng=0)
    # Through the matrix once more, so that copies of a sentence tie exactly.
    return (products @ vectors) ** 2 / np.maximum(squares, 1e-9)
