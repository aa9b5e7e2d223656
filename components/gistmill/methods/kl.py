"""KL-Sum (Haghighi and Vanderwende, 2009)."""

import math
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from gistmill.length import DEFAULT_LENGTH, Length
from gistmill.methods.base import Method
from gistmill.mmr import QUERY_WEIGHT, scaled, with_query
from gistmill.parameters import Float, Params
from gistmill.selection import Offer, by_score
from gistmill.source import Source

_MAX_ROUNDS = 200  # each rates every sentence, so a longer summary takes several picks a round


class KLSum(Method[np.ndarray]):
    """Adds the sentence that leaves KL(P ‖ Q) lowest, one at a time.

    P is the text's distribution of terms. Q is the summary's, with `smoothing` added to each count.
    Sentences that share no term with another come last.
    """

    parameters = {"smoothing": Float(0.1, 0.001, 10.0, log=True), "query_weight": QUERY_WEIGHT}

    def analyse(self, sources: Sequence[Source]) -> list[np.ndarray]:
        """For each source, P, of shape (terms,)."""
        return [
            source.term_counts.totals / max(source.term_counts.totals.sum(), 1)
            for source in sources
        ]

    @classmethod
    def offer(
        cls, source: Source, analysis: np.ndarray, params: Params, length: Length | None
    ) -> Offer:
        matrix = source.term_counts
        terms, counts = matrix.columns, matrix.counts
        sentence_lengths, p = matrix.row_sums(counts), analysis[terms]
        summary_counts = np.full(len(analysis), float(params["smoothing"]))

        def current_scores() -> np.ndarray:
            """(sentences,): how far each would lower the divergence."""
            overlap_gain = matrix.row_sums(p * np.log1p(counts / summary_counts[terms]))
            gains = overlap_gain - np.log1p(sentence_lengths / (summary_counts.sum() or 1.0))
            gains[matrix.is_isolated] = gains.min() - 1e-6
            return with_query(source, scaled(gains), params["query_weight"])

        scores = current_scores()
        ranked = iter(by_score(scores))  # `taken` replaces it while `order` is running
        offered: set[int] = set()
        picks, picks_per_round = (
            count(1),
            math.ceil(_likely_sentence_count(source, length) / _MAX_ROUNDS),
        )

        def order() -> Iterator[int]:
            while (best := next(ranked, None)) is not None:
                if best not in offered:
                    offered.add(best)
                    yield best

        def taken(index: int) -> None:
            nonlocal ranked
            row = matrix.row(index)
            summary_counts[terms[row]] += counts[row]
            if next(picks) % picks_per_round == 0:
                ranked = iter(by_score(current_scores()))

        return Offer(scores, order(), taken=taken)


def _likely_sentence_count(source: Source, length: Length | None) -> float:
    """About how many sentences the summary will have."""
    length = length or DEFAULT_LENGTH
    if length.unit == "sentences":
        return min(length.value, len(source))
    return max(min(source.budget(length) / source.words, 1) * len(source), 1)
