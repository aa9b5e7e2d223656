"""The one training loop."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Generic, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from gistmill.errors import GistmillError
from gistmill.methods.base import Training
from gistmill.neural.checkpoints import Checkpoints, claimed
from gistmill.neural.device import Device
from gistmill.parameters import Params
from gistmill.runtime.progress import progress

Example = TypeVar("Example")

_LARGEST_GRADIENT = 1.0
_CHECK_EVERY = 2000  # steps, besides the end of each epoch


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch: int
    learning_rate: float
    encoder_rate: float = 0.0  # for the weights under the model's `encoder`
    most_steps: int = 0  # 0 leaves it to `epochs`
    accumulate: int = 1  # batches to a step
    warmup: int = 0  # steps, but no more than a tenth of all
    decay: float | None = None  # the factor for each epoch; None is 1/√step after the warm-up
    patience: int = 2  # checks without a lower validation loss before it stops
    keep: int = 1  # how many of the best checkpoints are averaged

    @classmethod
    def of(cls, params: Params) -> "Schedule":
        """From those of a method's parameters that have a field's name."""
        return cls(**{f.name: params[f.name] for f in fields(cls) if f.name in params})

    def steps(self, steps_an_epoch: int) -> int:
        every = self.epochs * steps_an_epoch
        return min(every, self.most_steps or every)

    def pace(self, step: int, steps_an_epoch: int) -> float:
        """The share of the full rate at a step, counted from 0."""
        warmup = max(min(self.warmup, self.steps(steps_an_epoch) // 10), 1)
        rise = (step + 1) / warmup
        if self.decay is None:
            return min(rise, rise**-0.5)
        return min(rise, 1.0) * self.decay ** (step // steps_an_epoch)


@contextmanager
def seeded(*seed: int) -> Iterator[None]:
    """Makes torch's random numbers repeatable inside, and leaves the caller's as they were."""
    with torch.random.fork_rng(range(torch.cuda.device_count())):
        torch.manual_seed(int(np.random.SeedSequence(seed).generate_state(1)[0]))
        yield


def shuffled(records: Sequence[Example], seed: int) -> Iterator[Example]:
    """In a repeatable random order, touching each only when it is asked for."""
    places = range(len(records))
    return (records[place] for place in random.Random(seed).sample(places, len(places)))


class Loop(Generic[Example]):
    """Adam on `loss`, with warm-up, accumulation, early stopping and checkpoints.

    Each step's examples and random numbers follow from the seed and the step's number, so a run
    that was interrupted ends with the same weights as one that wasn't.
    """

    def __init__(
        self,
        model: nn.Module,
        loss: Callable[[Sequence[Example]], Tensor],
        schedule: Schedule,
        device: Device,
    ) -> None:
        self._model, self._loss, self._schedule, self._device = model, loss, schedule, device
        model.to(device.name).train()
        groups: dict[float, list[Tensor]] = {}
        for name, weights in model.named_parameters():
            rate = schedule.encoder_rate if name.startswith("encoder.") else schedule.learning_rate
            groups.setdefault(rate, []).append(weights)
        self._weights = [*model.parameters()]
        self._optimizer = torch.optim.Adam(
            [{"params": weights, "peak": rate} for rate, weights in groups.items()], fused=True
        )
        self._scaler = torch.amp.GradScaler(device.name, enabled=device.dtype == torch.float16)
        # Small batches leave a GPU idle, so it takes a whole step at once if it has the memory.
        self._at_once = schedule.batch * (schedule.accumulate if device.name == "cuda" else 1)

    def run(
        self, label: str, train: Sequence[Example], validation: Sequence[Example], job: Training
    ) -> None:
        """Leaves the best weights in the model. Without `validation`, the training loss decides."""
        if self._schedule.epochs:
            with (
                TemporaryDirectory() as scratch,
                claimed(folder := job.checkpoints or Path(scratch)),
            ):
                saved = Checkpoints(folder, self._model, self._optimizer, self._schedule.keep)
                self._run(label, train, validation, job, saved)
        self._model.zero_grad()
        self._model.eval()

    def _run(
        self,
        label: str,
        train: Sequence[Example],
        validation: Sequence[Example],
        job: Training,
        saved: Checkpoints,
    ) -> None:
        schedule, state = self._schedule, saved.restore()
        for step, metrics in state.curves:
            job.report(step, metrics)
        if state.finished:
            return
        size = schedule.batch * schedule.accumulate
        an_epoch = math.ceil(len(train) / size)
        total = schedule.steps(an_epoch)
        losses: list[Tensor] = []  # read only at a check, as that waits for a GPU
        with progress(f"Training {label}", total, state.step) as advance:
            while state.step < total and state.checks_since_best() < schedule.patience:
                epoch, place = divmod(state.step, an_epoch)
                if place == 0 or not losses:
                    order = np.random.default_rng([job.seed, epoch]).permutation(len(train))
                examples = [train[index] for index in order[place * size : (place + 1) * size]]
                pace = schedule.pace(state.step, an_epoch)
                losses.append(self.step(examples, pace, (job.seed, state.step)))
                state.step += 1
                advance(1)
                if 0 in (state.step % an_epoch, state.step % _CHECK_EVERY, total - state.step):
                    state.curves.append((state.step, self._check(label, losses, validation)))
                    saved.save(state)
                    job.report(*state.curves[-1])
                    losses = []
        saved.finish(state)

    def step(self, examples: Sequence[Example], pace: float, seed: Sequence[int]) -> Tensor:
        """One update of the weights. Returns the loss before it."""
        if not self._model.training:
            self._model.train()
        with seeded(*seed):
            total = self._gradients(examples)
        self._scaler.unscale_(self._optimizer)
        nn.utils.clip_grad_norm_(self._weights, _LARGEST_GRADIENT, foreach=True)
        for group in self._optimizer.param_groups:
            group["lr"] = group["peak"] * pace
        self._scaler.step(self._optimizer)
        self._scaler.update()
        return total

    def _gradients(self, examples: Sequence[Example]) -> Tensor:
        """Leaves them in the weights, and returns the loss."""
        while True:
            self._optimizer.zero_grad()
            with suppress(torch.OutOfMemoryError):
                return torch.stack([*map(self._backward, self._shares(examples))]).sum()
            if self._at_once == 1:
                raise GistmillError("The GPU's memory is too small. Choose a smaller encoder.")
            self._at_once //= 2

    def _backward(self, loss: Tensor) -> Tensor:
        self._scaler.scale(loss).backward()
        return loss.detach()

    @torch.no_grad()
    def _check(
        self, label: str, losses: list[Tensor], validation: Sequence[Example]
    ) -> dict[str, float]:
        self._model.eval()
        train = fmean(torch.stack(losses).tolist())
        unseen = sum(loss.item() for loss in self._shares(validation)) if validation else train
        if not math.isfinite(unseen):
            raise GistmillError(f"The loss of {label} is {unseen}. Lower its learning_rate.")
        return {"train_loss": train, "validation_loss": unseen}

    def _shares(self, examples: Sequence[Example]) -> Iterator[Tensor]:
        """Each batch's share of the mean loss."""
        for start in range(0, len(examples), self._at_once):
            batch = examples[start : start + self._at_once]
            with self._device.autocast():
                loss = self._loss(batch)
            yield loss * len(batch) / len(examples)
