"""Skips a retrain that has already been done with the same data, settings, code and champion."""

from contextlib import suppress

from gistmill_flows.reports.pages import REPORT_FILE
from gistmill_flows.training.challenger import set_challenger
from gistmill_flows.training.decision import reason_to_hold
from gistmill_flows.training.result import RetrainResult, StoredOutcome
from gistmill_flows.training.run import RetrainRun
from gistmill_flows.workspace.files import write_text
from gistmill_registry.champion.history import History
from gistmill_registry.champion.moves import reconcile_history
from gistmill_registry.judging.leaderboard import Leaderboard, LeaderboardLine
from gistmill_registry.store.artifacts import local_path
from gistmill_registry.versions.loading import load_error
from gistmill_registry.versions.models import Models


def reuse_earlier_result(run: RetrainRun) -> RetrainResult | None:
    """The earlier result if nothing has changed since, else None.

    Its challenger gets that alias back, and its report is fetched if this machine lacks it.
    """
    outcome = StoredOutcome(**run.tracked.result) if run.tracked.result else None
    if not outcome or outcome.failed or not _versions_are_intact(run, outcome):
        return None
    history = reconcile_history(run.store, run.name)
    if not _verdict_holds(run, outcome, history):
        return None
    set_challenger(run, outcome.challenger)
    if not (report := run.report_path(outcome.version)).exists():
        stored = f"{run.tracked.artifact_uri}/{REPORT_FILE}"
        with suppress(OSError), local_path(run.store, stored) as page:
            write_text(report, page.read_text("utf-8"))
    return RetrainResult(
        name=run.name,
        version=outcome.version,
        promoted=False,
        reason=f"Nothing changed since {run.name}/{outcome.version} was trained and judged.",
        skipped=True,
        champion=history.champion,
        paused=history.paused,
        dataset=run.dataset.version,
        run_id=run.tracked.id,
        report=str(report),
        leaderboard=_stored_leaderboard(run),
        test=outcome.test,
    )


def _versions_are_intact(run: RetrainRun, outcome: StoredOutcome) -> bool:
    # A model that was deleted or renamed, and then made again, counts its versions anew.
    model = Models(run.store).find(run.name)
    if not model or model.creation_timestamp != outcome.model_created:
        return False
    numbers = {outcome.version, outcome.challenger}
    return not any(load_error(run.store, run.name, number) for number in numbers)


def _verdict_holds(run: RetrainRun, outcome: StoredOutcome, history: History) -> bool:
    """It holds only for the champion that it judged, and a held winner may since be free to go."""
    if history.champion == outcome.version:
        return True
    hold_ended = outcome.held and not reason_to_hold(run.request, history, outcome.version)
    return history.champion == outcome.champion and not hold_ended


def _stored_leaderboard(run: RetrainRun) -> Leaderboard:
    children = run.tracked.children()
    results = [children[key].result for key in run.method_keys.values() if key in children]
    return Leaderboard.ranking(LeaderboardLine(**result) for result in results if result)
