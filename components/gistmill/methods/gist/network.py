"""A few small networks that vote, in plain numpy, so that no framework is needed to run them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

_RATE = 4e-3
_WARM_UP = 20  # steps
_SCALING_ROWS = 100_000


@dataclass(frozen=True)
class Rows:
    """Inputs, and for each output the number of trials and of successes. Both may be fractions."""

    inputs: np.ndarray
    trials: np.ndarray
    successes: np.ndarray

    @classmethod
    def joined(cls, parts: Iterable["Rows"]) -> "Rows":
        columns = zip(*((p.inputs, p.trials, p.successes) for p in parts), strict=True)
        return cls(*(np.concatenate(column) for column in columns))


@dataclass(frozen=True)
class Recipe:
    hidden: tuple[int, ...]
    members: int
    batch: int
    epochs: float
    steps: tuple[int, int]  # the fewest and the most
    decay: float  # at the fewest steps; more data needs less
    dropout: float


@dataclass(frozen=True)
class Network:
    """`limits` holds each input's least and greatest value in training, its mean and its scale."""

    limits: np.ndarray
    layers: list[np.ndarray]  # members × (inputs + 1) × outputs; the last row is the bias

    def logits(self, inputs: np.ndarray) -> np.ndarray:
        """Members × rows × outputs."""
        # With a column for each row, numpy's loops run the long way.
        low, high = self.limits[:2, :, None]
        values, zeros = np.maximum(inputs.T, low), np.zeros(len(inputs), np.float32)
        np.minimum(values, high, out=values)
        for number, (weights, bias) in enumerate(self._transposed):
            values = weights @ (np.maximum(values, zeros, out=values) if number else values)
            values += bias
        return values.mT

    def vote(self, inputs: np.ndarray) -> np.ndarray:
        """Rows × outputs: the mean of the members' logits."""
        logits = self.logits(inputs)
        return logits.sum(axis=0) / len(logits)

    @cached_property
    def _transposed(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """Each layer's weights and bias. The first also does the standardizing."""
        (weights, bias), *rest = ((layer[:, :-1].mT, layer[:, -1:].mT) for layer in self.layers)
        mean, scale = self.limits[2:]
        first = weights * scale, bias - weights @ (mean * scale)[:, None]
        return [(weights.copy(), bias.copy()) for weights, bias in (first, *rest)]


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def train(rows: Rows, recipe: Recipe, seed: int, shares: Sequence[np.ndarray] = ()) -> Network:
    """Minimizes binomial loss by AdamW. `shares` names the rows that each member may see."""
    random = np.random.default_rng(seed)
    count = len(rows.inputs)
    limits, layers = _limits(rows.inputs), _first_layers(rows, recipe, random)
    steps = int(np.clip(recipe.epochs * count / recipe.batch, *recipe.steps))
    decay = recipe.decay * (recipe.steps[0] / steps) ** 0.5
    shares = shares or [np.arange(count)] * recipe.members
    batches = zip(*(_batches(share, recipe.batch, random) for share in shares), strict=True)
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    for step in range(1, steps + 1):
        batch = np.array(next(batches))
        inputs = _standardized(rows.inputs[batch], limits)
        inputs *= random.random(inputs.shape, np.float32) > recipe.dropout
        inputs /= 1 - recipe.dropout
        gradients = _gradients(layers, inputs, rows.trials[batch], rows.successes[batch])
        rate = _RATE * min(step / _WARM_UP, 1 - (step - 1) / steps)
        unbiased = (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for layer, gradient, mean, square in zip(layers, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            layer[:, :-1] *= 1 - rate * decay
            layer -= rate * unbiased * mean / (np.sqrt(square) + 1e-6)
    return Network(limits, layers)


def _limits(inputs: np.ndarray) -> np.ndarray:
    sample = inputs[:: 1 + len(inputs) // _SCALING_ROWS].astype(np.float64)
    low, high = sample.min(axis=0), sample.max(axis=0)
    # The floor keeps a rare flag from becoming a huge number, and a constant from becoming noise.
    spread = np.maximum(sample.std(axis=0), 0.05 * (high - low) + 1e-3)
    return np.array([low, high, sample.mean(axis=0), 1 / spread], np.float32)


def _first_layers(rows: Rows, recipe: Recipe, random: np.random.Generator) -> list[np.ndarray]:
    """Random weights that start near each output's overall rate."""
    widths = [rows.inputs.shape[1], *recipe.hidden, rows.trials.shape[1]]
    layers = [
        random.normal(0, before**-0.5, (recipe.members, before + 1, after)).astype(np.float32)
        for before, after in pairwise(widths)
    ]
    wins, trials = rows.successes.sum(axis=0, dtype=float), rows.trials.sum(axis=0, dtype=float)
    layers[-1] *= 0.1
    layers[-1][:, -1] = np.log((wins + 1) / (trials - wins + 1))
    return layers


def _batches(share: np.ndarray, size: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    share = np.resize(share, max(len(share), size))
    while True:
        yield from random.permutation(share)[: len(share) // size * size].reshape(-1, size)


def _standardized(inputs: np.ndarray, limits: np.ndarray) -> np.ndarray:
    # Clipping keeps a text unlike any in training from driving the outputs wild.
    low, high, mean, scale = limits
    inputs = inputs.astype(np.float32)
    np.minimum(np.maximum(inputs, low, out=inputs), high, out=inputs)
    inputs -= mean
    inputs *= scale
    return inputs


def _forward(layers: list[np.ndarray], inputs: np.ndarray) -> list[np.ndarray]:
    values = [inputs]
    for layer in layers:
        outputs = values[-1] @ layer[:, :-1]
        outputs += layer[:, -1:]
        values.append(outputs if layer is layers[-1] else np.maximum(outputs, 0, out=outputs))
    return values


def _gradients(
    layers: list[np.ndarray], inputs: np.ndarray, trials: np.ndarray, successes: np.ndarray
) -> list[np.ndarray]:
    *values, logits = _forward(layers, inputs)
    error = (trials * sigmoid(logits) - successes).astype(np.float32)
    gradients = []
    for layer, value in zip(layers[::-1], values[::-1], strict=True):
        gradients.append(np.concatenate([value.mT @ error, error.sum(axis=1, keepdims=True)], 1))
        if value is not inputs:
            error = (error @ layer[:, :-1].mT) * (value > 0)
    return gradients[::-1]
