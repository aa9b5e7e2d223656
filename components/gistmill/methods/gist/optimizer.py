"""Trains a `Network`: binomial loss, backpropagation and AdamW."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gistmill.methods.gist.network import Layer, Network, Scaling, forward
from gistmill.numeric.sigmoid import sigmoid

_LEARNING_RATE = 4e-3
_WARM_UP = 20  # steps
_BETA_1, _BETA_2 = 0.9, 0.99  # Adam's
_SCALING_ROWS = 100_000  # about the most that the inputs' scaling is measured on


@dataclass(frozen=True)
class TrainingRows:
    """An output should be the log-odds of success. Trials and successes may be fractions."""

    inputs: np.ndarray  # rows × inputs
    trials: np.ndarray  # rows × outputs
    successes: np.ndarray  # rows × outputs

    @classmethod
    def joined(cls, parts: Iterable["TrainingRows"]) -> "TrainingRows":
        """The rows of all `parts`, in order. They are copied as they come, to save memory."""
        buffers = bytearray(), bytearray(), bytearray()
        for part in parts:
            fields = part.inputs, part.trials, part.successes
            for buffer, field in zip(buffers, fields, strict=True):
                buffer.extend(field.tobytes())
        arrays = zip(buffers, fields, strict=True)
        return cls(*(np.frombuffer(b, f.dtype).reshape(-1, f.shape[1]) for b, f in arrays))


@dataclass(frozen=True)
class NetworkConfig:
    hidden: tuple[int, ...]  # the width of each hidden layer
    members: int  # of the ensemble
    batch_size: int
    epochs: float
    fewest_steps: int
    most_steps: int
    weight_decay: float  # at the fewest steps; more data needs less
    dropout: float  # of the inputs


def train(
    rows: TrainingRows, config: NetworkConfig, seed: int, member_rows: Sequence[np.ndarray] = ()
) -> Network:
    """Fits a network of that `config` to `rows`. `seed` decides every random choice.

    `member_rows` has, for each member, the indices of the rows that it may see. By default, all.
    """
    random = np.random.default_rng(seed)
    scaling, parameters = _scaling(rows.inputs), _initial_parameters(rows, config, random)
    wanted_steps = config.epochs * len(rows.inputs) / config.batch_size
    steps = int(np.clip(wanted_steps, config.fewest_steps, config.most_steps))
    optimizer = _AdamW(parameters, config.weight_decay * (config.fewest_steps / steps) ** 0.5)
    member_rows = member_rows or [np.arange(len(rows.inputs))] * config.members
    batches = [_batches(indices, config.batch_size, random) for indices in member_rows]
    for step in range(1, steps + 1):
        batch = np.array([*map(next, batches)])  # members × batch size
        inputs = rows.inputs[batch].astype(np.float32, copy=False)
        scaling.standardize(inputs)
        inputs *= random.random(inputs.shape, np.float32) > config.dropout
        inputs /= 1 - config.dropout
        gradients = loss_gradients(parameters, inputs, rows.trials[batch], rows.successes[batch])
        # The rate climbs during the warm-up, then falls in a line to 0.
        optimizer.step(gradients, _LEARNING_RATE * min(step / _WARM_UP, 1 - (step - 1) / steps))
    return Network(scaling, parameters)


def loss_gradients(
    parameters: Sequence[np.ndarray], inputs: np.ndarray, trials: np.ndarray, successes: np.ndarray
) -> list[np.ndarray]:
    """For each layer's `parameters`, the gradient of Σ trials · log(1 + eᶻ) - successes · z.

    That is the binomial loss of the logits z. `inputs` is members × rows × inputs, and
    standardized. `trials` and `successes` are members × rows × outputs.
    """
    layers = [*map(Layer.of, parameters)]
    *hidden, logits = (outputs.mT for outputs in forward(layers, inputs.mT))
    layer_inputs = [inputs, *hidden]
    # Members × rows × outputs: the loss's derivative by the outputs of the layer in hand.
    error = (trials * sigmoid(logits) - successes).astype(inputs.dtype)
    gradients = []
    for layer, values in zip(layers[::-1], layer_inputs[::-1], strict=True):
        of_weights, of_bias = values.mT @ error, error.sum(axis=1, keepdims=True)
        gradients.append(np.concatenate([of_weights, of_bias], axis=1))
        if layer is not layers[0]:
            error = (error @ layer.weights) * (values > 0)  # back through the layer and the ReLU
    return gradients[::-1]


class _AdamW:
    """Updates `parameters` in place. The biases don't decay."""

    def __init__(self, parameters: Sequence[np.ndarray], weight_decay: float) -> None:
        self._parameters, self._weight_decay, self._steps = parameters, weight_decay, 0
        # Moving averages of each gradient, and of its square.
        self._means = [np.zeros_like(layer) for layer in parameters]
        self._squares = [np.zeros_like(layer) for layer in parameters]

    def step(self, gradients: Sequence[np.ndarray], rate: float) -> None:
        self._steps += 1
        bias_correction = (1 - _BETA_2**self._steps) ** 0.5 / (1 - _BETA_1**self._steps)
        layers = zip(self._parameters, gradients, self._means, self._squares, strict=True)
        for layer, gradient, mean, square in layers:
            mean += (1 - _BETA_1) * (gradient - mean)
            square += (1 - _BETA_2) * (gradient * gradient - square)
            Layer.of(layer).weights[...] *= 1 - rate * self._weight_decay
            layer -= rate * bias_correction * mean / (np.sqrt(square) + 1e-6)


def _scaling(inputs: np.ndarray) -> Scaling:
    sample = inputs[:: 1 + len(inputs) // _SCALING_ROWS]
    low, high = sample.min(axis=0).astype(float), sample.max(axis=0).astype(float)
    mean, deviation = sample.mean(axis=0, dtype=float), sample.std(axis=0, dtype=float)
    # The floor keeps a rare flag from becoming a huge number, and a constant from becoming noise.
    deviation = np.maximum(deviation, 0.05 * (high - low) + 1e-3)
    return Scaling(*np.array([low, high, mean, 1 / deviation], np.float32))


def _initial_parameters(
    rows: TrainingRows, config: NetworkConfig, random: np.random.Generator
) -> list[np.ndarray]:
    """Random weights, with outputs that start near their overall rates of success."""
    widths = [rows.inputs.shape[1], *config.hidden, rows.trials.shape[1]]
    parameters = [
        random.normal(0, inputs**-0.5, (config.members, inputs + 1, outputs)).astype(np.float32)
        for inputs, outputs in pairwise(widths)
    ]
    successes = rows.successes.sum(axis=0, dtype=float)
    failures = rows.trials.sum(axis=0, dtype=float) - successes
    last = Layer.of(parameters[-1])
    last.weights[...] *= 0.1
    last.bias[...] = np.log((successes + 1) / (failures + 1))[:, None]
    return parameters


def _batches(indices: np.ndarray, size: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    """Full batches of `indices` without end, shuffled anew in each epoch."""
    indices = np.resize(indices, max(len(indices), size))
    while True:
        yield from random.permutation(indices)[: len(indices) // size * size].reshape(-1, size)
