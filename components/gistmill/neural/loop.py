"""The one training loop."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, fields
from itertools import count, islice
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from gistmill.errors import GistmillError
from gistmill.neural.checkpoints import Checkpoints, locked
from gistmill.neural.device import Device
from gistmill.neural.loading import loaded
from gistmill.parameters import Params
from gistmill.runtime.progress import Report, no_report, progress

if TYPE_CHECKING:
    from gistmill.neural.encoder import Encoder

Example = TypeVar("Example")

_MAX_GRADIENT_NORM = 1.0
_CHECK_EVERY = 2000  # steps, besides the end of each epoch


@dataclass(frozen=True)
class Schedule:
    """How long and how fast to train. A check is a pass over the validation set."""

    epochs: int
    batch: int
    learning_rate: float
    encoder_rate: float = 0.0  # for the weights under the model's `encoder`
    embedding_rate: float = 0.0  # for those under its `embedding`; 0 is `learning_rate`
    most_steps: int = 0  # 0 leaves it to `epochs`
    accumulate: int = 1  # batches to a step
    warmup: int = 0  # steps, but no more than a tenth of all
    decay: float | None = None  # the factor for each epoch; None is 1/√step after the warm-up
    anneal: bool = False  # in place of `decay`, the rate falls in a line to 0 at the last step
    muon: bool = False  # whether Muon, not Adam, trains the matrices under the model's `blocks`
    patience: int = 2  # checks without a lower validation loss before it stops
    keep: int = 1  # how many of the best checkpoints are averaged

    @classmethod
    def of(cls, params: Params) -> "Schedule":
        """From those of a method's parameters that have a field's name."""
        return cls(**{f.name: params[f.name] for f in fields(cls) if f.name in params})

    def steps(self, steps_per_epoch: int) -> int:
        total = self.epochs * steps_per_epoch
        return min(total, self.most_steps or total)

    def rate_factor(self, step: int, steps_per_epoch: int) -> float:
        """The share of the full rate at a step, counted from 0."""
        warmup = max(min(self.warmup, self.steps(steps_per_epoch) // 10), 1)
        ramp = (step + 1) / warmup
        if self.anneal:
            return min(ramp, 1 - step / self.steps(steps_per_epoch))
        if self.decay is None:
            return min(ramp, ramp**-0.5)
        return min(ramp, 1.0) * self.decay ** (step // steps_per_epoch)


@dataclass(frozen=True)
class RunOptions:
    seed: int = 0
    checkpoints: Path | None = None  # a temporary folder if None
    report: Report = no_report  # called with the losses after each check
    workers: int = 0  # processes that read examples ahead; they don't change the result


@contextmanager
def seeded(*seed: int) -> Iterator[None]:
    """Makes torch's random numbers repeatable inside, and leaves the caller's as they were."""
    with torch.random.fork_rng(range(torch.cuda.device_count())):
        torch.manual_seed(int(np.random.SeedSequence(seed).generate_state(1)[0]))
        yield


def shuffled(records: Sequence[Example], seed: int) -> Iterator[Example]:
    """In a repeatable random order, reading each only when it is needed."""
    indices = range(len(records))
    return (records[index] for index in random.Random(seed).sample(indices, len(indices)))


def _shuffled_steps(examples: int, size: int, seed: int) -> Iterator[list[int]]:
    """The indices of each step's examples, epoch after epoch."""
    for epoch in count():
        yield from _split(np.random.default_rng([seed, epoch]).permutation(examples), size)


def _split(indices: np.ndarray, size: int) -> list[list[int]]:
    return [indices[start : start + size].tolist() for start in range(0, len(indices), size)]


def with_encoder(network: nn.Module, encoder: "Encoder | None") -> nn.Module:
    """All that is trained: the `network`, and its `encoder` if that is fine-tuned."""
    trained = nn.ModuleDict({"reader": network})
    if encoder and encoder.trainable:
        trained["encoder"] = encoder.model
    return trained


def _optimizers(model: nn.Module, schedule: Schedule) -> list[torch.optim.Optimizer]:
    """Each group of weights has its highest rate under "peak"."""
    rates = {
        "encoder": schedule.encoder_rate,
        "embedding": schedule.embedding_rate or schedule.learning_rate,
    }
    groups: dict[float, list[Tensor]] = {}
    matrices = []
    for name, weights in model.named_parameters():
        part = name.removeprefix("reader.").partition(".")[0]
        if schedule.muon and part == "blocks" and weights.ndim == 2:
            matrices.append(weights)
        else:
            groups.setdefault(rates.get(part, schedule.learning_rate), []).append(weights)
    adam = torch.optim.Adam(
        [{"params": weights, "peak": rate} for rate, weights in groups.items()], fused=True
    )
    if not matrices:
        return [adam]
    group = {"params": matrices, "peak": schedule.learning_rate}
    return [adam, torch.optim.Muon([group], weight_decay=0, adjust_lr_fn="match_rms_adamw")]


class TrainingLoop(Generic[Example]):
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
        self._weights, self._optimizers = [*model.parameters()], _optimizers(model, schedule)
        self._scaler = torch.amp.GradScaler(device.name, enabled=device.dtype == torch.float16)
        # Small batches leave a GPU idle, so it takes a whole step at once if it has the memory.
        self._batch_size = schedule.batch * (schedule.accumulate if device.name == "cuda" else 1)

    def run(
        self,
        label: str,
        train: Sequence[Example],
        validation: Sequence[Example],
        options: RunOptions,
    ) -> None:
        """Leaves the best weights in the model. Without `validation`, the training loss decides."""
        if self._schedule.epochs:
            with (
                TemporaryDirectory() as scratch,
                locked(folder := options.checkpoints or Path(scratch)),
            ):
                checkpoints = Checkpoints(
                    folder, self._model, self._optimizers, self._schedule.keep
                )
                self._run(label, train, validation, options, checkpoints)
        self._model.zero_grad()
        self._model.eval()

    def _run(
        self,
        label: str,
        train: Sequence[Example],
        validation: Sequence[Example],
        options: RunOptions,
        checkpoints: Checkpoints,
    ) -> None:
        schedule, state = self._schedule, checkpoints.restore()
        for step, metrics in state.curves:
            options.report(step, metrics)
        if state.finished:
            return
        size = schedule.batch * schedule.accumulate
        steps_per_epoch = math.ceil(len(train) / size)
        total = schedule.steps(steps_per_epoch)
        losses: list[Tensor] = []  # read only at a check, as that waits for a GPU
        indices = islice(_shuffled_steps(len(train), size, options.seed), state.step, total)
        with (
            closing(loaded(train, indices, options.workers)) as steps,
            progress(f"Training {label}", total, state.step) as advance,
        ):
            while state.step < total and state.checks_since_best() < schedule.patience:
                examples = next(steps)
                rate_factor = schedule.rate_factor(state.step, steps_per_epoch)
                losses.append(self.step(examples, rate_factor, (options.seed, state.step)))
                state.step += 1
                advance(1)
                ends_epoch = state.step % steps_per_epoch == 0
                if ends_epoch or state.step % _CHECK_EVERY == 0 or state.step == total:
                    metrics = self._check(label, losses, validation, options.workers)
                    state.curves.append((state.step, metrics))
                    checkpoints.save(state)
                    options.report(*state.curves[-1])
                    losses = []
        checkpoints.finish(state)

    def step(self, examples: Sequence[Example], rate_factor: float, seed: Sequence[int]) -> Tensor:
        """One update of the weights. Returns the loss before it."""
        if not self._model.training:
            self._model.train()
        with seeded(*seed):
            total = self._gradients(examples)
        for optimizer in self._optimizers:
            self._scaler.unscale_(optimizer)
        norm = nn.utils.clip_grad_norm_(self._weights, _MAX_GRADIENT_NORM, foreach=True)
        # In fp16 the scaler skips an optimizer whose own gradients overflowed, but clipping has
        # spread that to the others.
        may_spread = self._scaler.is_enabled() and len(self._optimizers) > 1
        if not may_spread or norm.isfinite():
            for optimizer in self._optimizers:
                for group in optimizer.param_groups:
                    group["lr"] = group["peak"] * rate_factor
                self._scaler.step(optimizer)
        self._scaler.update()
        return total

    def _gradients(self, examples: Sequence[Example]) -> Tensor:
        """Computes the gradients and returns the loss. It halves the batch if memory runs out."""
        while True:
            self._model.zero_grad()
            with suppress(torch.OutOfMemoryError):
                return torch.stack([*map(self._backward, self._batch_losses(examples))]).sum()
            if self._batch_size == 1:
                raise GistmillError("The GPU's memory is too small. Choose a smaller encoder.")
            self._batch_size //= 2

    def _backward(self, loss: Tensor) -> Tensor:
        self._scaler.scale(loss).backward()
        return loss.detach()

    @torch.no_grad()
    def _check(
        self, label: str, losses: list[Tensor], validation: Sequence[Example], workers: int
    ) -> dict[str, float]:
        self._model.eval()
        validation_loss = train_loss = fmean(torch.stack(losses).tolist())
        if validation:
            indices = _split(np.arange(len(validation)), self._batch_size)
            with self._device.autocast():
                batches = loaded(validation, indices, workers)
                total = sum(self._loss(batch).item() * len(batch) for batch in batches)
            validation_loss = total / len(validation)
        if not math.isfinite(validation_loss):
            raise GistmillError(
                f"The loss of {label} is {validation_loss}. Lower its learning_rate."
            )
        return {"train_loss": train_loss, "validation_loss": validation_loss}

    def _batch_losses(self, examples: Sequence[Example]) -> Iterator[Tensor]:
        """Each batch's loss, weighted so that they add up to the mean."""
        for start in range(0, len(examples), self._batch_size):
            batch = examples[start : start + self._batch_size]
            with self._device.autocast():
                loss = self._loss(batch)
            yield loss * len(batch) / len(examples)
