"""Maximal marginal relevance: turns scores into an order that avoids repeats."""

from collections.abc import Iterator

import numpy as np

from gistmill.parameters import Float, Parameter, Params
from gistmill.selection import Offer
from gistmill.source import Source

QUERY_WEIGHT = Float(0.6, 0.0, 1.0, needs="query")


def mmr_parameters(mmr_lambda: float = 0.8, threshold: float = 0.7) -> dict[str, Parameter]:
    """The parameters that `mmr_offer` reads, for a method to add to its own.

    Args:
        mmr_lambda: The default λ. At 1 only the score counts; lower values avoid repeats more.
        threshold: The default cosine to a picked sentence, above which a sentence is dropped.
    """
    return {
        "mmr_lambda": Float(mmr_lambda, 0.3, 1.0),
        "mmr_threshold": Float(threshold, 0.2, 1.0),
        "query_weight": QUERY_WEIGHT,
    }


def mmr_offer(source: Source, scores: np.ndarray, params: Params) -> Offer:
    """Offers the highest λ·score − (1−λ)·(highest cosine to those picked) after each pick.

    Scores are first scaled to 0–1 and blended with the query's match. A sentence whose cosine
    to a picked one is above the threshold is not offered.

    Args:
        source: The text.
        scores: One for each sentence, on any scale. Higher is better.
        params: The method's values, which include those of `mmr_parameters`.
    """
    scores = with_query(source, scaled(scores), params["query_weight"])
    weight, threshold = params["mmr_lambda"], params["mmr_threshold"]
    weighted = weight * scores
    marginal = weighted.copy()

    def order() -> Iterator[int]:
        while marginal[best := int(marginal.argmax())] > -np.inf:
            marginal[best] = -np.inf
            yield best

    def taken(index: int) -> None:
        cosines = source.similarity(index)
        np.minimum(marginal, weighted - (1 - weight) * cosines, out=marginal)
        marginal[cosines > threshold + 1e-9] = -np.inf

    return Offer(scores, order(), taken=taken)


def scaled(scores: np.ndarray) -> np.ndarray:
    """Scores stretched to run from 0 to 1. Equal scores all become 1."""
    low, high = scores.min(), scores.max()
    return (scores - low) / (high - low) if high - low > 1e-12 else np.ones(len(scores))


def with_query(source: Source, scores: np.ndarray, weight: float) -> np.ndarray:
    """Scores of 0–1 blended with each sentence's match with the query, if there is one."""
    if source.relevance is None:
        return scores
    return (1 - weight) * scores + weight * source.relevance
