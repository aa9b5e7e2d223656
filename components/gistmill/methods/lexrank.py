"""Continuous LexRank (Erkan and Radev, 2004)."""

from collections.abc import Sequence

import numpy as np

from gistmill.length import Length
from gistmill.methods.base import Method
from gistmill.mmr import mmr_offer, mmr_parameters
from gistmill.numeric.pagerank import pagerank, walked
from gistmill.parameters import Choice, Params
from gistmill.runtime.threads import one_thread
from gistmill.selection import Offer
from gistmill.source import Source


class LexRank(Method[np.ndarray]):
    """p(u) = d/N + (1 − d) · Σ_v p(v) · cos(u, v) / Σ_z cos(z, v), over TF-IDF cosines.

    A sentence links to itself too, unless that is its only link: it would never lose its share.
    """

    parameters = {"d": Choice(0.15, (0.05, 0.15, 0.5), stage="analyse"), **mmr_parameters()}

    @one_thread()
    def analyse(self, sources: Sequence[Source]) -> list[np.ndarray]:
        return [self._centrality(source) for source in sources]

    def _centrality(self, source: Source) -> np.ndarray:
        cells, jump = source.term_counts, self.params["d"]
        values = source.tfidf * ~cells.isolated[cells.rows]
        if source.is_short:
            return pagerank(cells.products(values), jump)
        # The cosines are V·Vᵀ. Multiplying by each factor in turn keeps memory linear.
        transposed = (vectors := cells.sparse(values)).T
        return walked(lambda p: vectors @ (transposed @ p), len(source), jump)

    @classmethod
    def offer(
        cls, source: Source, analysis: np.ndarray, params: Params, length: Length | None
    ) -> Offer:
        return mmr_offer(source, analysis, params)
