"""The last step of a retrain: records its scores, report, model cards and outcome."""

from gistmill_flows.data.pipeline import PreparedData
from gistmill_flows.reports.card import model_card
from gistmill_flows.reports.pages import REPORT_FILE, retrain_page
from gistmill_flows.runtime.tasks import step
from gistmill_flows.runtime.webhook import Event, notify
from gistmill_flows.training.decision import Decision
from gistmill_flows.training.result import RetrainResult, StoredOutcome, judged_scores
from gistmill_flows.training.run import RetrainRun
from gistmill_flows.workspace.files import write_text
from gistmill_registry.champion.moves import reconcile_history
from gistmill_registry.judging.leaderboard import Leaderboard
from gistmill_registry.versions.models import Models
from gistmill_registry.versions.reference import CHALLENGER


@step("report")
def conclude(
    run: RetrainRun, decision: Decision, leaderboard: Leaderboard, data: PreparedData
) -> RetrainResult:
    history = reconcile_history(run.store, run.name)
    result = RetrainResult(
        name=run.name,
        version=decision.version,
        promoted=decision.promoted,
        reason=decision.reason,
        skipped=False,
        champion=history.champion,
        paused=history.paused,
        dataset=run.dataset.version,
        run_id=run.tracked.id,
        report=str(run.report_path(decision.version)),
        leaderboard=leaderboard,
        test=judged_scores(decision.verdict),
    )
    _log_scores(run, decision, leaderboard)
    page = retrain_page(result, data, leaderboard, decision.verdict)
    run.store.client.log_text(run.tracked.id, page, REPORT_FILE)
    write_text(run.report_path(decision.version), page)
    _write_cards(run, decision, leaderboard)
    outcome = StoredOutcome(
        model_created=history.model.creation_timestamp,
        challenger=int(history.model.aliases[CHALLENGER]),
        version=decision.version,
        champion=history.champion,
        held=decision.held,
        failed=[failure.method for failure in leaderboard.failures],
        test=result.test,
    )
    run.tracked.finish(vars(outcome))
    event: Event = "promoted" if decision.promoted else "held" if decision.held else "refused"
    notify(run.request.workspace, event, run.name, decision.version, decision.reason)
    return result


def _log_scores(run: RetrainRun, decision: Decision, leaderboard: Leaderboard) -> None:
    best, verdict = leaderboard.best_of(run.request.methods), decision.verdict
    assert best
    metrics = {f"validation_{metric}": value for metric, value in best.validation.items()}
    for prefix, evaluation in (("test", verdict.challenger), ("rival_test", verdict.rival)):
        if evaluation:
            metrics |= {f"{prefix}_{metric}": value for metric, value in evaluation.means.items()}
    tags = {"version": decision.version, "promoted": decision.promoted}
    run.tracked.log(metrics=metrics, tags=tags | {"mlflow.note.content": decision.reason})


def _write_cards(run: RetrainRun, decision: Decision, leaderboard: Leaderboard) -> None:
    """A card on each version that holds one of this retrain's models at its tuned length."""
    info, lines = run.dataset.info(), {line.run_id: line for line in leaderboard.lines}
    for number, version in Models(run.store).versions(run.name).items():
        if (line := lines.get(version.run_id or "")) and line.length == version.tags.get("length"):
            card = model_card(
                line,
                leaderboard.baseline,
                decision.verdict,
                decision.reason,
                dataset=f"{run.name}/{run.dataset.version}",
                sizes=info.records,
                languages=info.languages,
                references=info.describe_references(quote="`"),
            )
            run.store.client.update_model_version(run.name, str(number), card)
