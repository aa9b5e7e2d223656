"""How each method of a retrain did on the validation split."""

from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass
from typing import Any, Self

BASELINE = "lead"  # the method that every retrain tunes, and that a first champion is judged by


@dataclass(frozen=True)
class LeaderboardLine:
    """A method that finished. Its MLflow run stores this as its result."""

    method: str
    length: str
    validation: dict[str, float]  # the mean of each metric, and of the objective
    interval: list[float]  # of the objective, at 95%
    trials: int
    seconds: float  # that training and tuning took
    milliseconds: float  # to summarize a record
    run_id: str

    @property
    def objective(self) -> float:
        return self.validation["objective"]


@dataclass(frozen=True)
class FailedMethod:
    method: str
    error: str


@dataclass(frozen=True)
class Leaderboard:
    lines: list[LeaderboardLine]  # best first
    failures: list[FailedMethod]

    @classmethod
    def ranking(cls, results: Iterable[LeaderboardLine | FailedMethod]) -> Self:
        results = list(results)
        lines = [each for each in results if isinstance(each, LeaderboardLine)]
        failures = [each for each in results if isinstance(each, FailedMethod)]
        return cls(sorted(lines, key=lambda line: -line.objective), failures)

    def best_of(self, methods: Collection[str]) -> LeaderboardLine | None:
        """None if all of these methods failed."""
        return next((line for line in self.lines if line.method in methods), None)

    @property
    def baseline(self) -> LeaderboardLine | None:
        return self.best_of([BASELINE])

    def to_json(self) -> list[dict[str, Any]]:
        return [*map(asdict, self.lines), *map(asdict, self.failures)]
