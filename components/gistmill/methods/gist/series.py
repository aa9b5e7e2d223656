"""Arithmetic on a series of values, one for each sentence in reading order."""

import numpy as np


def last_marked(marked: np.ndarray) -> np.ndarray:
    """For each index, the last one up to it at which `marked` is true, or -1."""
    return np.maximum.accumulate(np.where(marked, np.arange(len(marked)), -1))


def moving_average(values: np.ndarray, reach: int) -> np.ndarray:
    """The mean of each value and `reach` neighbours on each side. Past the ends, they are 0."""
    width = 2 * reach + 1
    return np.correlate(values, np.ones(width), "full")[reach:-reach] / width


def share_of_max(values: np.ndarray) -> np.ndarray:
    """Each series of `values` (… × sentences), divided by its highest value."""
    return values / (values.max(axis=-1, keepdims=True) + 1e-9)
