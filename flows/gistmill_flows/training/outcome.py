"""What a retrain records when it ends, and what it returns."""

from typing import Any

from gistmill_flows.training.decision import Decision, Line, hold
from gistmill_flows.training.experiment import Experiment
from gistmill_registry.history import read_history
from gistmill_registry.models import Models


def unchanged(experiment: Experiment) -> dict[str, Any] | None:
    """The answer of a retrain that has nothing to do, if this one hasn't."""
    job, store, result = experiment.job, experiment.store, experiment.run.result
    if not result or result["failed"]:
        return None
    models = Models(store)
    if not models.find(job.name) or result["version"] not in models.versions(job.name):
        return None
    if result["held"] and not hold(store, job):
        return None
    reason = f"Nothing changed since {job.name}/{result['version']} was trained and judged."
    return _answer(experiment, result["version"], False, reason, experiment.leaderboard(), True)


def conclude(experiment: Experiment, decision: Decision, leaderboard: list[Line]) -> dict[str, Any]:
    run, verdict, measure = experiment.run, decision.verdict, experiment.job.settings.rouge.measure
    best = next(line for line in leaderboard if line["method"] in experiment.job.methods)
    metrics = {f"validation_{metric}": value for metric, value in best["validation"].items()}
    for prefix, showing in (("test", verdict.challenger), ("rival_test", verdict.rival)):
        if showing:
            metrics |= {f"{prefix}_{k}": v for k, v in measure.means(showing.scores).items()}
    tags = {
        "version": decision.version,
        "promoted": decision.promoted,
        "mlflow.note.content": decision.reason,
    }
    run.log(metrics=metrics, tags=tags)
    failed = [line["method"] for line in leaderboard if "error" in line]
    run.finish({"version": decision.version, "held": decision.held, "failed": failed})
    return _answer(experiment, decision.version, decision.promoted, decision.reason, leaderboard)


def _answer(
    experiment: Experiment,
    version: int,
    promoted: bool,
    reason: str,
    leaderboard: list[Line],
    skipped: bool = False,
) -> dict[str, Any]:
    history = read_history(experiment.store, experiment.job.name)
    return {
        "name": experiment.job.name,
        "version": version,
        "promoted": promoted,
        "reason": reason,
        "skipped": skipped,
        "champion": history.champion,
        "paused": history.paused,
        "dataset": experiment.dataset.version,
        "run_id": experiment.run.id,
        "leaderboard": leaderboard,
    }
