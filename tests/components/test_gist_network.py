"""The networks of `gist`, and how they are trained."""

from itertools import pairwise

import numpy as np
import pytest

from gistmill.methods.gist.network import Network, Scaling
from gistmill.methods.gist.optimizer import NetworkConfig, TrainingRows, loss_gradients, train
from gistmill.numeric.sigmoid import sigmoid


@pytest.mark.parametrize("widths", [(3, 4, 2), (3, 5, 4, 2)])
def test_gradients_are_the_slopes_of_the_loss_of_the_predictions(widths):
    random, members, rows = np.random.default_rng(0), 2, 7
    parameters = [random.normal(size=(members, a + 1, b)) for a, b in pairwise(widths)]
    scaling = Scaling(*np.array([[-1.5], [1.5], [0.3], [2.0]]) * np.ones(widths[0]))
    inputs = random.normal(size=(rows, widths[0]))
    trials = random.uniform(0.5, 3, (members, rows, widths[-1]))
    successes = trials * random.random(trials.shape)

    def loss_if_moved(layer, index, step):
        moved = [array.copy() for array in parameters]
        moved[layer][index] += step
        logits = Network(scaling, moved).member_logits(inputs.copy())
        return (trials * np.logaddexp(0, logits) - successes * logits).sum()

    standardized = np.array([inputs] * members)
    scaling.standardize(standardized)
    gradients = loss_gradients(parameters, standardized, trials, successes)
    assert [gradient.shape for gradient in gradients] == [array.shape for array in parameters]
    for layer, gradient in enumerate(gradients):
        slopes = [
            (loss_if_moved(layer, index, 1e-6) - loss_if_moved(layer, index, -1e-6)) / 2e-6
            for index in np.ndindex(gradient.shape)
        ]
        assert gradient.ravel() == pytest.approx(slopes, abs=1e-5)


def test_a_network_learns_a_rate_that_no_line_fits():
    inputs = np.random.default_rng(0).choice([0.0, 1.0], (400, 2))
    rates = 0.2 + 0.6 * (inputs[:, :1] != inputs[:, 1:])
    config = NetworkConfig(
        (16,), 2, 32, epochs=0, fewest_steps=900, most_steps=900, weight_decay=0.0, dropout=0.0
    )
    network = train(TrainingRows(inputs, np.full((400, 1), 5.0), 5 * rates), config, seed=0)
    assert sigmoid(network.logits(inputs)) == pytest.approx(rates, abs=0.03)
    far_out, at_the_edge = np.array([[9e9, -9e9]]), np.array([[1.0, 0.0]])
    assert (network.logits(far_out) == network.logits(at_the_edge)).all()
