"""What a retrain records when it ends, and what it returns."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from gistmill_flows.files import write_text
from gistmill_flows.reports.card import model_card
from gistmill_flows.reports.pages import retrain_page, score_table
from gistmill_flows.training.decision import Decision, hold
from gistmill_flows.training.experiment import Experiment
from gistmill_flows.training.job import FLOOR
from gistmill_flows.training.leaderboard import Line, best_of
from gistmill_flows.webhook import Event, notify
from gistmill_flows.workspace_flow import step
from gistmill_registry.gate import Verdict
from gistmill_registry.history import History, read_history
from gistmill_registry.models import CHALLENGER, Models
from gistmill_registry.packaging import fetched

_REPORT = "report.html"


def unchanged(experiment: Experiment) -> dict[str, Any] | None:
    """The earlier result if nothing has changed since, else None."""
    job, store, result = experiment.job, experiment.store, experiment.run.result
    if not result or result["failed"]:
        return None
    models, version = Models(store), result["version"]
    # A model that was deleted or renamed, and then made again, counts its versions anew.
    if not (model := models.find(job.name)) or model.creation_timestamp != result["model_created"]:
        return None
    if any(models.damage(job.name, number) for number in {version, result["challenger"]}):
        return None
    history = read_history(store, job.name)
    if history.champion != version:
        # A verdict holds only for the champion that it judged, and a hold may have ended.
        is_released = result["held"] and not hold(job, history, version)
        if history.champion != result["champion"] or is_released:
            return None
    experiment.set_challenger(result["challenger"])
    if not (report := _report_path(experiment, version)).exists():  # it ran on another machine
        with suppress(OSError), fetched(store, f"{experiment.run.artifact_uri}/{_REPORT}") as page:
            write_text(report, page.read_text("utf-8"))
    reason = f"Nothing changed since {job.name}/{version} was trained and judged."
    decision = Decision(version, False, reason, Verdict(False, reason))
    return _answer(experiment, decision, experiment.leaderboard(), history) | {"skipped": True}


@step("report")
def conclude(
    experiment: Experiment, decision: Decision, leaderboard: list[Line], checks: dict[str, Any]
) -> dict[str, Any]:
    job, run, verdict = experiment.job, experiment.run, decision.verdict
    answer = _answer(experiment, decision, leaderboard, read_history(experiment.store, job.name))
    best = best_of(leaderboard, *job.methods)
    metrics = {f"validation_{metric}": value for metric, value in best["validation"].items()}
    for prefix, showing in (("test", verdict.challenger), ("rival_test", verdict.rival)):
        if showing:
            metrics |= {f"{prefix}_{metric}": value for metric, value in showing.means.items()}
    tags = {"version": decision.version, "promoted": decision.promoted}
    run.log(metrics=metrics, tags=tags | {"mlflow.note.content": decision.reason})
    _write_up(experiment, decision, answer, checks)
    failed = [line["method"] for line in leaderboard if "error" in line]
    model = Models(experiment.store).get(job.name)
    judged = {
        "model_created": model.creation_timestamp,
        "challenger": int(model.aliases[CHALLENGER]),
        "version": decision.version,
        "champion": answer["champion"],
    }
    run.finish(judged | {"held": decision.held, "failed": failed})
    event: Event = "promoted" if decision.promoted else "held" if decision.held else "refused"
    notify(job.workspace, event, job.name, decision.version, decision.reason)
    return answer


def _write_up(
    experiment: Experiment, decision: Decision, answer: dict[str, Any], checks: dict[str, Any]
) -> None:
    """The HTML report, and a card on each version that this retrain made."""
    client, name, lines = experiment.store.client, experiment.job.name, answer["leaderboard"]
    verdict, dataset = decision.verdict, experiment.dataset.describe()
    page = retrain_page(answer, dataset, checks, verdict)
    client.log_text(experiment.run.id, page, _REPORT)
    write_text(_report_path(experiment, decision.version), page)
    test, floor = score_table(verdict.challenger, verdict.rival), best_of(lines, FLOOR)
    by_run = {line.get("run_id"): line for line in lines}
    for number, version in Models(experiment.store).versions(name).items():
        if (line := by_run.get(version.run_id)) and line["length"] == version.tags.get("length"):
            card = model_card(name, line, floor, dataset, test, decision.reason)
            client.update_model_version(name, str(number), card)


def _report_path(experiment: Experiment, version: int) -> Path:
    return experiment.job.workspace.state / "reports" / f"{experiment.job.name}-{version}.html"


def _answer(
    experiment: Experiment, decision: Decision, leaderboard: list[Line], history: History
) -> dict[str, Any]:
    return {
        "name": experiment.job.name,
        "version": decision.version,
        "promoted": decision.promoted,
        "reason": decision.reason,
        "skipped": False,
        "champion": history.champion,
        "paused": history.paused,
        "dataset": experiment.dataset.version,
        "run_id": experiment.run.id,
        "report": str(_report_path(experiment, decision.version)),
        "leaderboard": leaderboard,
    }
