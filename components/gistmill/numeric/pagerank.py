"""PageRank over sentences, whose edges have symmetric weights."""

from collections.abc import Callable

import numpy as np

_TOLERANCE = 1e-5
_MOST_STEPS = 100
_SOLVED_UP_TO = 150  # sentences; past this, walking is quicker


def pagerank(weights: np.ndarray, jump: float) -> np.ndarray:
    """The stationary distribution."""
    if (n := len(weights)) > _SOLVED_UP_TO:
        return walked(weights.dot, n, jump)
    system = weights * ((jump - 1) / _degrees(weights.sum(axis=0)))
    system.flat[:: n + 1] += 1
    return _even(np.linalg.solve(system, np.full(n, jump / n)))


def walked(weigh: Callable[[np.ndarray], np.ndarray], n: int, jump: float) -> np.ndarray:
    """The same, for a graph too large to write out. `weigh` multiplies a vector by its weights."""
    onward, p = (1 - jump) / _degrees(weigh(np.ones(n))), np.full(n, 1 / n)
    for _ in range(_MOST_STEPS):
        p, before = jump / n + weigh(p * onward), p
        if np.abs(p - before).sum() < _TOLERANCE:
            break
    return _even(p)


def _degrees(sums: np.ndarray) -> np.ndarray:
    return np.where(sums < 1e-6, np.inf, sums)


def _even(p: np.ndarray) -> np.ndarray:
    """Without the rounding errors that would break a tie."""
    return p.round(12)
