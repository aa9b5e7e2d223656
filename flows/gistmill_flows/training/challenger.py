"""Registers a retrain's models as versions."""

from gistmill.errors import GistmillError
from gistmill_flows.models.latest_data import set_latest_dataset
from gistmill_flows.runtime.tasks import step
from gistmill_flows.training.run import RetrainRun
from gistmill_registry.judging.leaderboard import Leaderboard, LeaderboardLine
from gistmill_registry.store.runs import TrackedRun
from gistmill_registry.versions.models import Models
from gistmill_registry.versions.reference import CHALLENGER
from gistmill_registry.versions.registering import register_run
from gistmill_registry.versions.tags import BASELINE_RUN, scores_tag


@step("register")
def register(run: RetrainRun, leaderboard: Leaderboard) -> int:
    """Registers the best on validation of the methods asked for, as `challenger`."""
    asked = run.request.methods
    if not (best := leaderboard.best_of(asked)):
        errors = [f"{f.method}: {f.error}" for f in leaderboard.failures if f.method in asked]
        raise GistmillError(f"No method finished. {' '.join(errors)}")
    version = register_line(run, best, leaderboard)
    set_challenger(run, version)
    return version


def register_line(run: RetrainRun, line: LeaderboardLine, leaderboard: Leaderboard) -> int:
    tags = {
        "method": line.method,
        "length": line.length,
        "dataset": run.dataset.version,
        BASELINE_RUN: leaderboard.baseline.run_id if leaderboard.baseline else "",
        "validation": scores_tag(line.validation),
    }
    return register_run(run.store, run.name, TrackedRun.get(run.store, line.run_id), tags)


def set_challenger(run: RetrainRun, version: int) -> None:
    """From here, anyone on the team can fetch the test split and judge the version."""
    set_latest_dataset(run.store, run.dataset)
    Models(run.store).set_alias(run.name, CHALLENGER, version)
