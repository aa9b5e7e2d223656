"""The network of `rbm`: stacked restricted Boltzmann machines, unrolled into an autoencoder."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy, linear, softplus

from gistmill.methods.base import Training
from gistmill.neural.device import Device
from gistmill.neural.loop import Loop, Schedule, seeded

_FILE = "network.safetensors"


class Machine(nn.Module):
    def __init__(self, visible: int, hidden: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(hidden, visible) / visible**0.5)
        self.visible_bias = nn.Parameter(torch.zeros(visible))
        self.hidden_bias = nn.Parameter(torch.zeros(hidden))

    def up(self, visible: Tensor) -> Tensor:
        return linear(visible, self.weight, self.hidden_bias).sigmoid()

    def down(self, hidden: Tensor) -> Tensor:
        return linear(hidden, self.weight.T, self.visible_bias).sigmoid()

    def free_energy(self, visible: Tensor) -> Tensor:
        hidden = softplus(linear(visible, self.weight, self.hidden_bias)).sum(dim=1)
        return -(visible @ self.visible_bias + hidden).mean()

    def loss(self, visible: Tensor) -> Tensor:
        """The reconstruction's cross-entropy, with the gradient of contrastive divergence."""
        with torch.no_grad():
            hidden = self.up(visible)
            error = binary_cross_entropy(self.down(hidden), visible)
            if not self.training:
                return error
            dreamt = self.down(hidden.bernoulli())
        divergence = self.free_energy(visible) - self.free_energy(dreamt)
        return error + divergence - divergence.detach()


class DeepRBM(nn.Module):
    """Small enough to stay on the CPU in fp32, where results are exact."""

    def __init__(self, sizes: Sequence[int], seed: int = 0) -> None:
        super().__init__()
        self.sizes = sizes
        with seeded(seed):
            self.machines = [Machine(*pair) for pair in pairwise(sizes)]
        self.stack = nn.ModuleList(self.machines)

    def forward(self, features: Tensor) -> Tensor:
        for machine in self.machines:
            features = machine.up(features)
        for machine in self.machines[::-1]:
            features = machine.down(features)
        return features

    def loss(self, features: Tensor) -> Tensor:
        return binary_cross_entropy(self(features), features)

    def learn(
        self, train: np.ndarray, validation: np.ndarray, schedule: Schedule, job: Training
    ) -> None:
        """Trains each machine on what the one below it makes of the rows, then all together."""
        features = rows = torch.tensor(np.concatenate([train, validation]), dtype=torch.float)
        numbers = range(len(train)), range(len(train), len(rows))

        def run(
            name: str, model: Machine | DeepRBM, data: Tensor, report: Callable[..., None]
        ) -> None:
            stage = replace(
                job, report=report, checkpoints=job.checkpoints and job.checkpoints / name
            )
            loop: Loop[int] = Loop(
                model, lambda batch: model.loss(data[list(batch)]), schedule, Device()
            )
            loop.run(name, *numbers, stage)

        for number, machine in enumerate(self.machines, 1):
            run(f"rbm{number}", machine, rows, _prefixed(f"rbm{number}_", job))
            rows = machine.up(rows).detach()
        run("rbm", self, features, job.report)

    @torch.no_grad()
    def reconstruct(self, features: np.ndarray) -> np.ndarray:
        return self(torch.tensor(features, dtype=torch.float)).numpy().astype(float)

    def save(self, folder: Path) -> None:
        save_file(self.state_dict(), folder / _FILE)

    def load(self, folder: Path) -> None:
        self.load_state_dict(load_file(folder / _FILE))


def _prefixed(prefix: str, job: Training) -> Callable[..., None]:
    return lambda step, metrics: job.report(step, {prefix + k: v for k, v in metrics.items()})
