"""The interface of a summarization method."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from gistmill.errors import GistmillError, unknown
from gistmill.length import DEFAULT_LENGTH, Length
from gistmill.parameters import Parameter, Params
from gistmill.runtime.progress import Report, no_report
from gistmill.selection import Offer
from gistmill.source import Source

Analysis = TypeVar("Analysis")


@dataclass(frozen=True)
class Training:
    """What `fit` is given.

    Args:
        train: The texts to learn from. Each one's `record` has its references.
        validation: Other texts with references. A method uses them only for early stopping.
        seed: For all of the method's random choices.
        checkpoints: A folder for this fit alone, which outlives an interruption.
        report: Logs a step's metrics. It prunes the trial, by raising, if `validation_loss` is
            worse than that of earlier trials.
    """

    train: Sequence[Source]
    validation: Sequence[Source] = ()
    seed: int = 0
    checkpoints: Path | None = None
    report: Report = no_report


class Method(ABC, Generic[Analysis]):
    """Rates sentences in three steps, so that a trial repeats only what it changes.

    `fit` learns from a corpus, `analyse` does the costly work on each text, and `offer` turns
    that into an order of preference. The selector does the rest.

    Args:
        params: Values for some of the `parameters`. The rest keep their defaults.

    Attributes:
        parameters: Each parameter's name, default and search range.
        length: The length of an untrained model's summaries, and of the first trial's. None
            leaves it to `Offer.stop`.
        cross_validate: Whether `fit` and `analyse` are cheap enough to repeat on folds of a small
            corpus.
        neural: Whether it is worth sending to a GPU worker.
        word_list: The JSON file that it saves whose keys are words of the corpus, if it has one.
    """

    parameters: ClassVar[Mapping[str, Parameter]] = {}
    length: ClassVar[Length | None] = DEFAULT_LENGTH
    cross_validate: ClassVar[bool] = True
    neural: ClassVar[bool] = False
    word_list: ClassVar[str | None] = None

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
        """Identifies whatever else decides the result. When it changes, a new study starts."""
        return ""

    def fit(self, training: Training) -> None:
        """Learns from a corpus. Many methods have nothing to learn.

        Args:
            training: The texts with their references, the seed, and where to report progress.
        """
        return

    @abstractmethod
    def analyse(self, sources: Sequence[Source]) -> list[Analysis]:
        """Does the costly work on each text.

        Args:
            sources: A batch of texts. One's result must not depend on the others.

        Returns:
            For each source, all that `offer` needs, in any form.
        """

    @classmethod
    @abstractmethod
    def offer(
        cls, source: Source, analysis: Analysis, params: Params, length: Length | None
    ) -> Offer:
        """Orders the sentences. Each trial calls it, so it should be cheap.

        Args:
            source: The text.
            analysis: What `analyse` gave for it. Trials share it, so it must not be changed.
            params: A value for each of the `parameters`.
            length: The length that the selector will apply, if one is set.
        """

    def save(self, folder: Path) -> None:
        """Writes what `fit` learned, as JSON, safetensors or a library's own text format.

        Args:
            folder: The model's folder, which exists. The caller saves `params`.
        """
        return

    def load(self, folder: Path) -> None:
        """Reads what `save` wrote.

        Args:
            folder: The model's folder, whose files have passed their checksums.
        """
        return
