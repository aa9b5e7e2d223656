"""How a method declares its parameters and their search ranges."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from optuna import Trial

Params = Mapping[str, Any]
Stage = Literal["fit", "analyse", "offer"]


@dataclass(frozen=True)
class Parameter:
    """A setting that users may change and tuning leaves alone. Its subclasses are searched.

    Args:
        default: The value of an untrained method, and of the first trial.
        stage: The first step of the method that reads it. A trial repeats the work from there.
        needs: It is searched only if the corpus has a query, or a record of several documents.
    """

    default: Any
    _: KW_ONLY
    stage: Stage = "offer"
    needs: Literal["query", "documents"] | None = None

    def suggest(self, trial: "Trial", name: str) -> Any:
        """The value for an Optuna trial, which records it under `name`."""
        return self.default

    def accepts(self, value: Any) -> bool:
        """Whether a user may set this value."""
        kind = (int, float) if isinstance(self.default, float) else type(self.default)
        return self.default is None or isinstance(value, kind)

    def describe(self) -> str:
        """The values that it accepts, for an error's message."""
        return f"a value like {self.default!r}"


@dataclass(frozen=True)
class Float(Parameter):
    """A number that tuning searches for.

    Args:
        default: The first value that is tried.
        low: The lowest value, which is included.
        high: The highest value, which is included.
        log: Whether to search on a logarithmic scale.
    """

    low: float
    high: float
    log: bool = False

    def suggest(self, trial: "Trial", name: str) -> float:
        return trial.suggest_float(name, self.low, self.high, log=self.log)

    def accepts(self, value: Any) -> bool:
        return type(value) in (int, float) and self.low <= value <= self.high

    def describe(self) -> str:
        return f"a number from {self.low} to {self.high}"


@dataclass(frozen=True)
class Int(Parameter):
    """A whole number that tuning searches for.

    Args:
        default: The first value that is tried.
        low: The lowest value, which is included.
        high: The highest value, which is included.
    """

    low: int
    high: int

    def suggest(self, trial: "Trial", name: str) -> int:
        return trial.suggest_int(name, self.low, self.high)

    def accepts(self, value: Any) -> bool:
        return type(value) is int and self.low <= value <= self.high

    def describe(self) -> str:
        return f"a whole number from {self.low} to {self.high}"


@dataclass(frozen=True)
class Choice(Parameter):
    """One of a few values, which tuning chooses among.

    Args:
        default: The first value that is tried.
        choices: All of the values, with the default among them.
    """

    choices: tuple[Any, ...]

    def suggest(self, trial: "Trial", name: str) -> Any:
        return trial.suggest_categorical(name, self.choices)

    def accepts(self, value: Any) -> bool:
        return value in self.choices

    def describe(self) -> str:
        return f"one of {', '.join(map(str, self.choices))}"
