"""The paired sign-flip permutation test, as confidence bounds on the mean gain.

If two models are equal, each story's gain is as likely to have had the other sign. Flipping some
signs gives a total at least as high just when those gains have a mean of 0 or less. So the means of
random subsets test every margin at once, and their quantiles are the bounds.
"""

import math
from statistics import NormalDist

import numpy as np

_FLIPS = 9999
_BATCH = 2**21  # signs at a time, which limits memory
_POWER = 0.8  # the chance that a test of the advised size finds a gain that is real


def gain_bounds(gains: np.ndarray, confidence: float, seed: int) -> tuple[float, float]:
    """One-sided lower and upper bounds. They are infinite if there are too few gains to tell.

    The test rejects "the gain is at most m" just when the lower bound is above m.

    Args:
        gains: (stories,): the challenger's score less its rival's.
        confidence: Of each bound, such as 0.95.
        seed: For the flips.
    """
    gains, random = np.sort(gains), np.random.default_rng(seed)  # sorted, so order doesn't matter
    batch, means = max(_BATCH // len(gains), 1), []
    for first in range(0, _FLIPS, batch):
        flipped = random.integers(2, size=(min(batch, _FLIPS - first), len(gains)), dtype=bool)
        with np.errstate(invalid="ignore"):
            means.append(flipped @ gains / flipped.sum(axis=1))
    subset_means = np.concatenate(means)
    rank = math.floor((1 - confidence) * (_FLIPS + 1) + 1e-9)

    def lower_bound(values: np.ndarray) -> float:
        # Flipping no sign ties at every margin, and so do the gains as they are.
        ties = np.r_[-np.inf, np.nan_to_num(values, nan=-np.inf)]
        return float(np.sort(ties)[rank])

    return lower_bound(subset_means), -lower_bound(-subset_means)


def stories_to_settle(gains: np.ndarray, margin: float, confidence: float) -> int:
    """About how many stories would show a gain like this one to be above the margin."""
    z = NormalDist().inv_cdf(confidence) + NormalDist().inv_cdf(_POWER)
    excess = gains - margin
    # A sign-flip test measures the spread around zero, not around the mean.
    needed = max(math.ceil(z**2 * np.mean(excess**2) / excess.mean() ** 2), len(gains) + 1)
    step = 10 ** max(len(str(needed)) - 2, 1)  # rounds up, to two significant digits at most
    return math.ceil(needed / step) * step
