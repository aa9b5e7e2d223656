"""KL-Sum (Haghighi and Vanderwende, 2009)."""

from collections.abc import Iterator, Sequence

import numpy as np

from gistmill.length import Length
from gistmill.methods.base import Method
from gistmill.mmr import QUERY_WEIGHT, scaled, with_query
from gistmill.parameters import Float, Params
from gistmill.selection import Offer
from gistmill.source import Source


class KLSum(Method[np.ndarray]):
    """Adds the sentence that leaves KL(P ‖ Q) lowest, again and again.

    P is the text's distribution of terms. Q is the summary's, with `smoothing` added to each count.
    """

    parameters = {"smoothing": Float(0.1, 0.001, 10.0, log=True), "query_weight": QUERY_WEIGHT}

    def analyse(self, sources: Sequence[Source]) -> list[np.ndarray]:
        return [source.cells.totals / max(source.cells.totals.sum(), 1) for source in sources]

    @classmethod
    def offer(
        cls, source: Source, analysis: np.ndarray, params: Params, length: Length | None
    ) -> Offer:
        cells = source.cells
        terms, counts = cells.columns, cells.counts
        sizes, p = cells.row_sums(counts), analysis[terms]
        summary = np.full(len(analysis), float(params["smoothing"]))

        def merits() -> np.ndarray:
            """How far each sentence would lower the divergence."""
            nearer = cells.row_sums(p * np.log1p(counts / summary[terms]))
            gains = nearer - np.log1p(sizes / (summary.sum() or 1.0))
            gains[sizes == 0] = gains.min() - 1e-6  # it changes nothing, and says nothing
            return with_query(source, scaled(gains), params["query_weight"])

        scores = merits()
        current, offered = scores.copy(), np.zeros(len(source), dtype=bool)

        def order() -> Iterator[int]:
            while not offered.all():
                best = int(np.where(offered, -np.inf, current).argmax())
                offered[best] = True
                yield best

        def taken(index: int) -> None:
            row = cells.row(index)
            summary[terms[row]] += counts[row]
            current[:] = merits()

        return Offer(scores, order(), taken=taken)
