"""What a retrain returns to its caller, and what it stores for the next retrain."""

from dataclasses import dataclass
from typing import Any

from gistmill_registry.judging.gate import Verdict
from gistmill_registry.judging.leaderboard import Leaderboard


@dataclass(frozen=True)
class RetrainResult:
    name: str
    version: int  # the challenger, or what took its place
    promoted: bool
    reason: str
    skipped: bool  # whether nothing had changed, so that nothing was done
    champion: int | None
    paused: bool  # whether a rollback has stopped automatic promotion
    dataset: str
    run_id: str
    report: str  # the path of its HTML page
    leaderboard: Leaderboard
    test: dict[str, Any]  # from `judged_scores`

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"leaderboard": self.leaderboard.to_json()}


@dataclass(frozen=True)
class StoredOutcome:
    """The result on the retrain's MLflow run. A later retrain checks whether it still holds."""

    model_created: int  # the registered model's timestamp
    challenger: int
    version: int  # as in `RetrainResult`
    champion: int | None  # when the retrain ended
    held: bool  # whether only a hold kept the version from promotion
    failed: list[str]  # methods
    test: dict[str, Any]


def judged_scores(verdict: Verdict) -> dict[str, Any]:
    """The challenger's scores on the stories that the gate judged. There may have been none."""
    judged = verdict.challenger
    scores = judged.to_json() if judged else {"objective": None, "stories": 0}
    return scores | {
        "unproven": verdict.unproven or not judged,
        "model_labelled": verdict.model_labelled,
    }
