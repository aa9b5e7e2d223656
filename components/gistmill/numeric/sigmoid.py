"""The logistic function. scipy has it too, but is slow to import."""

import numpy as np


def sigmoid(logits: np.ndarray) -> np.ndarray:
    """1 / (1 + exp(−x)), written with tanh so that it can't overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * logits)
