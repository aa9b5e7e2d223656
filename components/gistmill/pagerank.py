"""PageRank on a graph of sentences that is never written out, so memory stays linear."""

from collections.abc import Callable

import numpy as np

_TOLERANCE = 1e-5
_MOST_STEPS = 100


def pagerank(weigh: Callable[[np.ndarray], np.ndarray], n: int, jump: float) -> np.ndarray:
    """The stationary distribution. `weigh` multiplies a vector by the symmetric edge weights."""
    degree = weigh(np.ones(n))
    degree[degree < 1e-6] = np.inf
    p = np.full(n, 1 / n)
    for _ in range(_MOST_STEPS):
        p, before = jump / n + (1 - jump) * weigh(p / degree), p
        if np.abs(p - before).sum() < _TOLERANCE:
            break
    return p
