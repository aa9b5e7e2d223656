"""What a retrain records when it ends, and what it returns."""

from pathlib import Path
from typing import Any

from gistmill_flows.files import write_text
from gistmill_flows.reports.card import model_card
from gistmill_flows.reports.pages import retrain_page, score_table
from gistmill_flows.training.decision import Decision, Line, floor_line, hold
from gistmill_flows.training.experiment import Experiment
from gistmill_flows.webhook import Event, notify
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
    # Once a person has promoted a held version, or rolled it back, the matter is theirs.
    was_champion = result["version"] in read_history(store, job.name).champions
    if result["held"] and not was_champion and not hold(store, job):
        return None
    reason = f"Nothing changed since {job.name}/{result['version']} was trained and judged."
    return _answer(experiment, result["version"], False, reason, experiment.leaderboard(), True)


def conclude(
    experiment: Experiment, decision: Decision, leaderboard: list[Line], checks: dict[str, Any]
) -> dict[str, Any]:
    job, run, verdict = experiment.job, experiment.run, decision.verdict
    answer = _answer(experiment, decision.version, decision.promoted, decision.reason, leaderboard)
    best = next(line for line in leaderboard if line["method"] in job.methods)
    metrics = {f"validation_{metric}": value for metric, value in best["validation"].items()}
    for prefix, showing in (("test", verdict.challenger), ("rival_test", verdict.rival)):
        if showing:
            means = job.settings.rouge.measure.means(showing.scores)
            metrics |= {f"{prefix}_{metric}": value for metric, value in means.items()}
    tags = {"version": decision.version, "promoted": decision.promoted}
    run.log(metrics=metrics, tags=tags | {"mlflow.note.content": decision.reason})
    _write_up(experiment, decision, answer, checks)
    failed = [line["method"] for line in leaderboard if "error" in line]
    run.finish({"version": decision.version, "held": decision.held, "failed": failed})
    event: Event = "promoted" if decision.promoted else "held" if decision.held else "refused"
    notify(job.workspace, event, job.name, decision.version, decision.reason)
    return answer


def _write_up(
    experiment: Experiment, decision: Decision, answer: dict[str, Any], checks: dict[str, Any]
) -> None:
    """The HTML report, and a card on each version that this retrain made."""
    client, name, lines = experiment.store.client, experiment.job.name, answer["leaderboard"]
    measure, dataset = experiment.job.settings.rouge.measure, experiment.dataset.describe()
    page = retrain_page(answer, dataset, checks, decision.verdict, measure)
    client.log_text(experiment.run.id, page, "report.html")
    write_text(_report_path(experiment, decision.version), page)
    test, by_run = score_table(decision.verdict, measure), {n.get("run_id"): n for n in lines}
    for number, version in Models(experiment.store).versions(name).items():
        if version.run_id in by_run:
            line = by_run[version.run_id]
            card = model_card(name, line, floor_line(lines), dataset, test, decision.reason)
            client.update_model_version(name, str(number), card)


def _report_path(experiment: Experiment, version: int) -> Path:
    return experiment.job.workspace.state / "reports" / f"{experiment.job.name}-{version}.html"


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
        "report": str(_report_path(experiment, version)),
        "leaderboard": leaderboard,
    }
