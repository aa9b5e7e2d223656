"""An ensemble of small ReLU networks in plain numpy, so that no framework is needed to run it."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np


class Scaling(NamedTuple):
    """For each input, what training saw of it. A model's file stores them in this order."""

    low: np.ndarray
    high: np.ndarray
    mean: np.ndarray
    scale: np.ndarray  # 1 / its standard deviation

    def clip(self, inputs: np.ndarray) -> None:
        """Brings `inputs` (… × inputs) into the range seen, so that an odd text does no harm."""
        np.maximum(inputs, self.low, out=inputs)
        np.minimum(inputs, self.high, out=inputs)

    def standardize(self, inputs: np.ndarray) -> None:
        """Clips `inputs` (… × inputs), and gives each a mean near 0 and a deviation near 1."""
        self.clip(inputs)
        inputs -= self.mean
        inputs *= self.scale


class Layer(NamedTuple):
    weights: np.ndarray  # members × outputs × inputs
    bias: np.ndarray  # members × outputs × 1

    @classmethod
    def of(cls, parameters: np.ndarray) -> "Layer":
        """A view of `parameters`: members × (inputs + 1) × outputs, the last row being the bias."""
        return cls(parameters[:, :-1].mT, parameters[:, -1:].mT)


@dataclass(frozen=True)
class Network:
    scaling: Scaling
    parameters: list[np.ndarray]  # for each layer, as `Layer.of` takes them

    def member_logits(self, inputs: np.ndarray) -> np.ndarray:
        """Members × rows × outputs, for `inputs` of rows × inputs, which it clips in place."""
        self.scaling.clip(inputs)
        [logits] = deque(forward(self._layers, inputs.T), maxlen=1)  # keeps only the last
        return logits.mT

    def logits(self, inputs: np.ndarray) -> np.ndarray:
        """Rows × outputs: the mean of `member_logits`."""
        logits = self.member_logits(inputs)
        return logits.sum(axis=0) / len(logits)

    @property
    def output_count(self) -> int:
        return self.parameters[-1].shape[-1]

    def member(self, number: int) -> "Network":
        """One member alone."""
        return Network(self.scaling, [layer[number : number + 1] for layer in self.parameters])

    @cached_property
    def _layers(self) -> list[Layer]:
        """The layers, with the standardizing folded into the first, where it costs nothing."""
        first, *rest = map(Layer.of, self.parameters)
        mean, scale = self.scaling.mean, self.scaling.scale
        first = Layer(first.weights * scale, first.bias - first.weights @ (mean * scale)[:, None])
        return [Layer(weights.copy(), bias.copy()) for weights, bias in (first, *rest)]


def forward(layers: Sequence[Layer], inputs: np.ndarray) -> Iterator[np.ndarray]:
    """The forward pass, of training and of prediction alike: each of the `layers`' outputs in turn.

    `inputs` is inputs × rows, or members × inputs × rows if each member has rows of its own.
    Outputs are members × outputs × rows, and the last are logits.
    """
    zeros = np.zeros(inputs.shape[-1], np.float32)  # quicker to compare with than a scalar
    for layer in layers:
        # Laid out in memory as the inputs are: by row in training, and by feature in prediction.
        outputs = np.empty_like(inputs, shape=(*layer.weights.shape[:-1], inputs.shape[-1]))
        np.matmul(layer.weights, inputs, out=outputs)
        outputs += layer.bias
        if layer is not layers[-1]:
            np.maximum(outputs, zeros, out=outputs)  # ReLU
        yield outputs
        inputs = outputs
