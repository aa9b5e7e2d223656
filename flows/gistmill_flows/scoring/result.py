"""What `score` returns."""

from dataclasses import asdict, dataclass
from typing import Any

from gistmill_flows.data.drift import DriftResult


@dataclass(frozen=True)
class ScoreResult:
    out: str
    records: int
    errors: int
    model: str
    version: int | None
    drift: DriftResult | None = None  # measured only for a registered model
    retrain: dict[str, Any] | None = None  # the JSON of one that drift triggered

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
