"""The network of `rbm`: stacked restricted Boltzmann machines, unrolled into an autoencoder."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy, linear, softplus

from gistmill.neural.device import Device
from gistmill.neural.loop import RunOptions, Schedule, TrainingLoop, seeded
from gistmill.runtime.progress import Report

_FILE = "network.safetensors"


class RBM(nn.Module):
    """One restricted Boltzmann machine. Tensors are (sentences, visible or hidden units)."""

    def __init__(self, visible: int, hidden: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(hidden, visible) / visible**0.5)
        self.visible_bias = nn.Parameter(torch.zeros(visible))
        self.hidden_bias = nn.Parameter(torch.zeros(hidden))

    def to_hidden(self, visible: Tensor) -> Tensor:
        return linear(visible, self.weight, self.hidden_bias).sigmoid()

    def to_visible(self, hidden: Tensor) -> Tensor:
        return linear(hidden, self.weight.T, self.visible_bias).sigmoid()

    def free_energy(self, visible: Tensor) -> Tensor:
        hidden = softplus(linear(visible, self.weight, self.hidden_bias)).sum(dim=1)
        return -(visible @ self.visible_bias + hidden).mean()

    def loss(self, visible: Tensor) -> Tensor:
        """The reconstruction's cross-entropy, with the gradient of contrastive divergence."""
        with torch.no_grad():
            hidden = self.to_hidden(visible)
            error = binary_cross_entropy(self.to_visible(hidden), visible)
            if not self.training:
                return error
            sampled = self.to_visible(hidden.bernoulli())
        divergence = self.free_energy(visible) - self.free_energy(sampled)
        return error + divergence - divergence.detach()


class DeepRBM(nn.Module):
    """Small enough to stay on the CPU in fp32, where results are exact."""

    def __init__(self, sizes: Sequence[int], seed: int = 0) -> None:
        super().__init__()
        self.sizes = sizes
        with seeded(seed):
            self.machines = [RBM(*pair) for pair in pairwise(sizes)]
        self.stack = nn.ModuleList(self.machines)

    def forward(self, features: Tensor) -> Tensor:
        for machine in self.machines:
            features = machine.to_hidden(features)
        for machine in self.machines[::-1]:
            features = machine.to_visible(features)
        return features

    def loss(self, features: Tensor) -> Tensor:
        return binary_cross_entropy(self(features), features)

    def learn(
        self, train: np.ndarray, validation: np.ndarray, schedule: Schedule, options: RunOptions
    ) -> None:
        """Trains each machine on the hidden units of the one below it, and then all together.

        `train` and `validation` are (sentences, features).
        """
        features = rows = torch.tensor(np.concatenate([train, validation]), dtype=torch.float)
        splits = range(len(train)), range(len(train), len(rows))

        def run(name: str, model: RBM | DeepRBM, data: Tensor, report: Report) -> None:
            stage = replace(
                options,
                report=report,
                checkpoints=options.checkpoints and options.checkpoints / name,
            )
            loop: TrainingLoop[int] = TrainingLoop(
                model, lambda batch: model.loss(data[list(batch)]), schedule, Device()
            )
            loop.run(name, *splits, stage)

        for number, machine in enumerate(self.machines, 1):
            run(f"rbm{number}", machine, rows, _prefixed(f"rbm{number}_", options))
            rows = machine.to_hidden(rows).detach()
        run("rbm", self, features, options.report)

    @torch.no_grad()
    def reconstruct(self, features: np.ndarray) -> np.ndarray:
        return self(torch.tensor(features, dtype=torch.float)).numpy().astype(float)

    def save(self, folder: Path) -> None:
        save_file(self.state_dict(), folder / _FILE)

    def load(self, folder: Path) -> None:
        self.load_state_dict(load_file(folder / _FILE))


def _prefixed(prefix: str, options: RunOptions) -> Report:
    return lambda step, metrics: options.report(step, {prefix + k: v for k, v in metrics.items()})
