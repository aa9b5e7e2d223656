"""Uncertainty of a mean score, by a seeded bootstrap."""

from collections.abc import Sequence

import numpy as np

RESAMPLES = 2000


def resampled_means(values: np.ndarray, keys: Sequence[str], seed: int = 0) -> np.ndarray:
    """(`RESAMPLES`,): the mean of `values` in each resample.

    Args:
        values: (records,): a score for each record.
        keys: One for each record, such as its story's. Those that share one are drawn together.
        seed: For the draws.
    """
    _, group = np.unique(keys, return_inverse=True)
    totals, sizes = np.bincount(group, values), np.bincount(group)
    random = np.random.default_rng(seed)
    draws = (random.integers(len(sizes), size=len(sizes)) for _ in range(RESAMPLES))
    return np.array([totals[draw].sum() / sizes[draw].sum() for draw in draws])


def interval(values: np.ndarray, keys: Sequence[str], seed: int = 0) -> tuple[float, float]:
    """The 95% confidence interval of the mean. The arguments are as in `resampled_means`."""
    low, high = np.quantile(resampled_means(values, keys, seed), [0.025, 0.975])
    return float(low), float(high)
