"""PageRank over sentences, whose edges have symmetric weights."""

from collections.abc import Callable

import numpy as np

_TOLERANCE = 1e-5
_MAX_STEPS = 100
_MAX_SOLVED_EXACTLY = 150  # sentences; past this, power iteration is quicker


def pagerank(weights: np.ndarray, jump: float) -> np.ndarray:
    """(sentences,): the stationary distribution of a random walk.

    Args:
        weights: (sentences, sentences): the edges.
        jump: The chance that a step goes to a random sentence.
    """
    if (n := len(weights)) > _MAX_SOLVED_EXACTLY:
        return pagerank_by_iteration(weights.dot, n, jump)
    # Solves (I − (1 − jump) · W / degrees) · p = jump / n.
    system = weights * ((jump - 1) / _degrees(weights.sum(axis=0)))
    system.flat[:: n + 1] += 1
    return _rounded(np.linalg.solve(system, np.full(n, jump / n)))


def pagerank_by_iteration(
    multiply: Callable[[np.ndarray], np.ndarray], n: int, jump: float
) -> np.ndarray:
    """(n,): the same by power iteration, for a graph too large to store as a matrix.

    Args:
        multiply: Gives the matrix of weights times a vector of shape (n,).
        n: The number of sentences.
        jump: As in `pagerank`.
    """
    per_weight = (1 - jump) / _degrees(multiply(np.ones(n)))
    p = np.full(n, 1 / n)
    for _ in range(_MAX_STEPS):
        p, before = jump / n + multiply(p * per_weight), p
        if np.abs(p - before).sum() < _TOLERANCE:
            break
    return _rounded(p)


def _degrees(sums: np.ndarray) -> np.ndarray:
    """A sentence with no edge gets infinity, so that dividing by it gives 0."""
    return np.where(sums < 1e-6, np.inf, sums)


def _rounded(p: np.ndarray) -> np.ndarray:
    """Without the rounding errors that would break a tie."""
    return p.round(12)
