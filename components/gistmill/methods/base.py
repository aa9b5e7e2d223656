"""The interface of a summarization method."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from gistmill.errors import GistmillError, unknown
from gistmill.length import DEFAULT_LENGTH, Length
from gistmill.parameters import Parameter, Params
from gistmill.selection import Offer
from gistmill.source import Source

Analysis = TypeVar("Analysis")


def _ignore(step: int, metrics: Mapping[str, float]) -> None:
    pass


@dataclass(frozen=True)
class Training:
    """What `fit` is given."""

    train: Sequence[Source]
    validation: Sequence[Source] = ()  # for early stopping only
    seed: int = 0
    # A folder of this fit's own that outlives an interruption.
    checkpoints: Path | None = None
    # Logs curves. A `validation_loss` that is hopeless makes it raise, to prune the trial.
    report: Callable[[int, Mapping[str, float]], None] = _ignore


class Method(ABC, Generic[Analysis]):
    """Rates sentences in three steps, so that a trial repeats only what it changes.

    `fit` learns from a corpus, `analyse` does the costly work on each text, and `offer` turns
    that into an order of preference. The selector does the rest.
    """

    parameters: ClassVar[Mapping[str, Parameter]] = {}
    # The first trial's length, and an untrained model's. None leaves it to `Offer.stop`.
    length: ClassVar[Length | None] = DEFAULT_LENGTH
    # Whether `fit` and `analyse` are cheap enough to repeat on folds of a small corpus.
    cross_validate: ClassVar[bool] = True
    # Whether it is worth sending to a GPU worker.
    neural: ClassVar[bool] = False

    def __init__(self, params: Params | None = None) -> None:
        self.params = self.resolve(params or {})

    @classmethod
    def resolve(cls, given: Params) -> dict[str, Any]:
        """The defaults, overridden by the given values once they are checked."""
        for name, value in given.items():
            if name not in cls.parameters:
                raise unknown("parameter", name, cls.parameters)
            if not cls.parameters[name].accepts(value):
                expected = cls.parameters[name].describe()
                raise GistmillError(f"{name} must be {expected}, not {value!r}.")
        return {name: parameter.default for name, parameter in cls.parameters.items()} | {**given}

    def revision(self) -> str:
        """Names whatever else decides the result, such as an encoder's weights."""
        return ""

    def fit(self, training: Training) -> None:
        """Learns from a corpus. Many methods have nothing to learn."""
        return

    @abstractmethod
    def analyse(self, sources: Sequence[Source]) -> list[Analysis]:
        """For each source, all that `offer` needs. It must not depend on the rest of the batch."""

    @classmethod
    @abstractmethod
    def offer(
        cls, source: Source, analysis: Analysis, params: Params, length: Length | None
    ) -> Offer:
        """Orders the sentences. Each trial calls it, so it is cheap and leaves `analysis` as is."""

    def save(self, folder: Path) -> None:
        """Writes what `fit` learned, as JSON, safetensors or a library's own text format."""
        return

    def load(self, folder: Path) -> None:
        """Reads what `save` wrote."""
        return
