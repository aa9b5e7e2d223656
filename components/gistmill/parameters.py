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
    """A setting that users may change and Optuna leaves alone. Its subclasses are searched."""

    default: Any
    _: KW_ONLY
    stage: Stage = "offer"  # the first step that reads it; a trial repeats from there
    needs: Literal["query", "documents"] | None = None  # searched only if the corpus has these

    def suggest(self, trial: "Trial", name: str) -> Any:
        return self.default

    def accepts(self, value: Any) -> bool:
        kind = (int, float) if isinstance(self.default, float) else type(self.default)
        return self.default is None or isinstance(value, kind)

    def describe(self) -> str:
        return f"a value like {self.default!r}"


@dataclass(frozen=True)
class Float(Parameter):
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
    choices: tuple[Any, ...]

    def suggest(self, trial: "Trial", name: str) -> Any:
        return trial.suggest_categorical(name, self.choices)

    def accepts(self, value: Any) -> bool:
        return value in self.choices

    def describe(self) -> str:
        return f"one of {', '.join(map(str, self.choices))}"
