import numpy as np
import pytest
from scipy.stats import permutation_test

from gistmill_registry.judging.permutation import gain_bounds, stories_to_settle


def wins(gains):
    return gain_bounds(gains, 0.95, seed=0)[0] > 1e-9


@pytest.mark.parametrize("seed", range(3))
def test_a_bound_is_the_margin_at_which_scipys_exact_test_turns(seed):
    gains = np.random.default_rng(seed).normal(1, 3, 12)
    for bound, side in zip(gain_bounds(gains, 0.95, seed), ("greater", "less"), strict=True):
        exact = permutation_test(
            [gains - bound], np.mean, permutation_type="samples", alternative=side
        )
        assert exact.pvalue == pytest.approx(0.05, abs=0.007)


def test_a_few_summaries_that_differ_prove_nothing():
    # Four gains all have the right sign once in 16 times, and five once in 32.
    assert [wins(np.r_[[9.0] * n, np.zeros(30 - n)]) for n in (0, 3, 4, 5)] == [0, 0, 0, 1]
    assert gain_bounds(np.ones(4), 0.95, 0) == (-np.inf, np.inf)


@pytest.mark.parametrize("differ", [3, 8, 30])
def test_an_equal_model_seldom_wins(differ):
    random, trials = np.random.default_rng(differ), 400
    draws = (np.r_[random.normal(size=differ), np.zeros(30 - differ)] for _ in range(trials))
    assert sum(map(wins, draws)) / trials <= 0.05 + 2 * np.sqrt(0.05 * 0.95 / trials)


def test_the_advised_number_of_stories_usually_finds_the_gain():
    random = np.random.default_rng(0)
    noise = random.normal(0, 4, 30)
    size = stories_to_settle(noise - noise.mean() + 1, margin=0, confidence=0.95)
    found = np.mean([wins(random.normal(1, noise.std(), size)) for _ in range(100)])
    assert 0.7 < found < 0.95
