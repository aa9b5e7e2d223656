"""What a training run keeps on disk, so that it can go on after an interruption."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.optim import Optimizer

from gistmill.neural.folders import make_private

_LATEST = "latest.safetensors"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Workers on one machine share a fit's folder, so one trains and the others get its result."""
    make_private(folder)
    lock = FileLock(folder / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        logging.getLogger(__name__).warning("Waiting for another process that trains in %s", folder)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@dataclass
class TrainingState:
    step: int = 0
    curves: list[tuple[int, dict[str, float]]] = field(default_factory=list)
    finished: bool = False

    def best(self, count: int) -> list[int]:
        """The steps with the lowest validation loss."""
        ranked = sorted(self.curves, key=lambda point: point[1]["validation_loss"])
        return [step for step, _ in ranked[:count]]

    def checks_since_best(self) -> int:
        best = self.best(1)
        return sum(step > best[0] for step, _ in self.curves)


class Checkpoints:
    """The latest state, and the weights of the best `keep` steps."""

    def __init__(
        self, folder: Path, model: nn.Module, optimizers: Sequence[Optimizer], keep: int
    ) -> None:
        self._folder, self._model, self._optimizers, self._keep = folder, model, optimizers, keep

    def restore(self) -> TrainingState:
        """Puts the model and the optimizers back as they were last saved."""
        path = self._folder / _LATEST
        if not path.exists():
            return TrainingState()
        weights: dict[str, Tensor] = {}
        moments: list[dict[int, dict[str, Tensor]]] = [{} for _ in self._optimizers]
        for key, tensor in load_file(path).items():
            if "/" in key:
                number, index, name = key.split("/")
                moments[int(number)].setdefault(int(index), {})[name] = tensor
            else:
                weights[key] = tensor
        self._model.load_state_dict(weights)
        for optimizer, state in zip(self._optimizers, moments, strict=True):
            optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
        with safe_open(path, "pt") as file:
            return TrainingState(**json.loads(file.metadata()["progress"]))

    def save(self, state: TrainingState) -> None:
        best = state.best(self._keep)
        if state.step in best:
            _write(self._path(state.step), cpu_weights(self._model), state)
        moments = {
            f"{number}/{index}/{name}": tensor
            for number, optimizer in enumerate(self._optimizers)
            for index, tensors in optimizer.state_dict()["state"].items()
            for name, tensor in tensors.items()
        }
        _write(self._folder / _LATEST, cpu_weights(self._model) | moments, state)
        self._remove_all_but(best)

    def finish(self, state: TrainingState) -> None:
        """Gives the model the mean of the best weights, and keeps only that."""
        best = [load_file(self._path(step)) for step in state.best(self._keep)]
        self._model.load_state_dict({k: sum(w[k] for w in best) / len(best) for k in best[0]})
        state.finished = True
        _write(self._folder / _LATEST, cpu_weights(self._model), state)
        self._remove_all_but([])

    def _path(self, step: int) -> Path:
        return self._folder / f"step-{step}.safetensors"

    def _remove_all_but(self, steps: list[int]) -> None:
        for path in set(self._folder.glob("step-*")) - set(map(self._path, steps)):
            path.unlink()


def cpu_weights(model: nn.Module) -> dict[str, Tensor]:
    # Copies: on CUDA an LSTM's weights share one buffer, which safetensors refuses.
    return {name: tensor.to("cpu", copy=True) for name, tensor in model.state_dict().items()}


def _write(path: Path, tensors: dict[str, Tensor], state: TrainingState) -> None:
    partial = path.with_suffix(".partial")
    save_file(tensors, partial, {"progress": json.dumps(vars(state))})
    partial.replace(path)
