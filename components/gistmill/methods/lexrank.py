"""Continuous LexRank (Erkan and Radev, 2004)."""

from collections.abc import Sequence

import numpy as np

from gistmill.length import Length
from gistmill.methods.base import Method
from gistmill.mmr import mmr_offer, mmr_parameters
from gistmill.numeric.pagerank import pagerank, pagerank_by_iteration
from gistmill.parameters import Choice, Params
from gistmill.runtime.threads import one_thread
from gistmill.selection import Offer
from gistmill.source import Source


class LexRank(Method[np.ndarray]):
    """p(u) = d/N + (1 − d) · Σ_v p(v) · cos(u, v) / Σ_z cos(z, v), over TF-IDF cosines.

    A sentence links to itself too, unless that is its only link, which would inflate its rank.
    """

    parameters = {"d": Choice(0.15, (0.05, 0.15, 0.5), stage="analyse"), **mmr_parameters()}

    @one_thread()
    def analyse(self, sources: Sequence[Source]) -> list[np.ndarray]:
        return [self._centrality(source) for source in sources]

    def _centrality(self, source: Source) -> np.ndarray:
        """(sentences,): each one's PageRank."""
        matrix, jump = source.term_counts, self.params["d"]
        values = source.tfidf * ~matrix.is_isolated[matrix.rows]
        if source.is_short:
            return pagerank(matrix.row_products(values), jump)
        # The cosines are V·Vᵀ. Multiplying by each factor in turn keeps memory linear.
        vectors = matrix.sparse(values)
        transposed = vectors.T
        return pagerank_by_iteration(lambda p: vectors @ (transposed @ p), len(source), jump)

    @classmethod
    def offer(
        cls, source: Source, analysis: np.ndarray, params: Params, length: Length | None
    ) -> Offer:
        return mmr_offer(source, analysis, params)
