"""The first sentences: the baseline that every other method has to beat."""

from collections.abc import Sequence

import numpy as np

from gistmill.length import Length
from gistmill.methods.base import Method
from gistmill.parameters import Choice, Params
from gistmill.selection import Offer, by_score
from gistmill.source import Source

_RELEVANT = 0.5  # of the best match with the query


class Lead(Method[np.ndarray]):
    """Takes each document's first sentence, then each one's second, or reads them in order.

    With a query, the sentences that match it come first.
    """

    parameters = {"order": Choice("interleaved", ("interleaved", "in_order"), needs="documents")}

    def analyse(self, sources: Sequence[Source]) -> list[np.ndarray]:
        return [source.positions for source in sources]

    @classmethod
    def offer(
        cls, source: Source, analysis: np.ndarray, params: Params, length: Length | None
    ) -> Offer:
        rank = analysis if params["order"] == "interleaved" else np.arange(len(source))
        scores = 1 / (1 + rank)
        if source.relevance is not None:
            scores = (scores + (source.relevance >= _RELEVANT)) / 2
        return Offer(scores, by_score(scores))
