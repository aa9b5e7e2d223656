"""Registers a retrain's best model, and acts on the gate's verdict."""

import logging
from dataclasses import dataclass, replace

from gistmill.errors import GistmillError
from gistmill.record import Record
from gistmill_flows.champions import gate_rules
from gistmill_flows.training.experiment import Experiment
from gistmill_flows.training.job import FLOOR, Job
from gistmill_flows.training.leaderboard import Line, best_of
from gistmill_flows.workspace_flow import step
from gistmill_registry.gate import Rules, Verdict, show
from gistmill_registry.history import History, read_history
from gistmill_registry.models import FLOOR_RUN, Models, scores_tag
from gistmill_registry.promotion import (
    Contest,
    Overtaken,
    at_judged_length,
    contest,
    crown,
    record_verdict,
)
from gistmill_registry.tracking import TrackedRun

log = logging.getLogger("gistmill")


@dataclass(frozen=True)
class Decision:
    version: int
    promoted: bool
    reason: str
    verdict: Verdict
    held: bool = False  # it won or went unjudged, so a later retrain may yet promote it


@step("register")
def register(experiment: Experiment, leaderboard: list[Line]) -> int:
    """Registers the best on validation of the methods asked for, as `challenger`."""
    asked = [line for line in leaderboard if line["method"] in experiment.job.methods]
    if "error" in asked[0]:
        failures = " ".join(f"{line['method']}: {line['error']}" for line in asked)
        raise GistmillError(f"No method finished. {failures}")
    version = _register(experiment, asked[0], leaderboard)
    experiment.set_challenger(version)
    return version


def _register(experiment: Experiment, line: Line, leaderboard: list[Line]) -> int:
    tags = {
        "method": line["method"],
        "length": line["length"],
        "dataset": experiment.dataset.version,
        FLOOR_RUN: best_of(leaderboard, FLOOR).get("run_id", ""),
        "validation": scores_tag(line["validation"]),
    }
    run = TrackedRun.get(experiment.store, line["run_id"])
    return Models(experiment.store).register(experiment.job.name, run, tags)


def hold(job: Job, history: History, version: int) -> str | None:
    """Why the version may not be promoted automatically just now, if that is so."""
    if not job.promote:
        return "--no-promote was given"
    if job.settings.gate.approval:
        return "gate.approval asks for a person"
    if history.paused:
        return "automatic promotion is paused after a rollback"
    if history.replaced_by_a_person(version):
        return "a person replaced it as champion"
    return None


@step("gate")
def decide(experiment: Experiment, version: int, leaderboard: list[Line]) -> Decision:
    job, store, name = experiment.job, experiment.store, experiment.job.name
    log.info("Judging %s/%d on the test split", name, version)
    rules = replace(gate_rules(job.settings, name), length=job.dataset.length)
    test = experiment.dataset.records("test")
    if decided := _cut_short(experiment, test, rules):
        return decided
    judged = contest(store, name, version, test, rules)
    verdict = judged.verdict
    if not verdict.passed and judged.champion and judged.wrong_length:
        judged = _champion_at_length(experiment, judged, rules)
    lead_wins = judged.champion is None and not verdict.passed and verdict.rival is not None
    version, reason = judged.version, judged.verdict.reason
    if not judged.verdict.passed and not lead_wins:
        return Decision(version, False, reason, verdict, held=not judged.settled)
    if why := hold(job, read_history(store, name), version):
        how = "" if lead_wins else f" To promote it: gistmill promote {name} {version}"
        return Decision(version, False, f"{reason} Held: {why}.{how}", verdict, held=True)
    if lead_wins:
        version = _register(experiment, best_of(leaderboard, FLOOR), leaderboard)
        reason = f"{verdict.reason} lead takes its place, as {name}/{version}."
        judged = Contest(name, version, None, Verdict(True, reason, verdict.rival))
        record_verdict(store, name, version, judged.verdict)
    try:
        crown(store, judged, "retrain")
    except Overtaken as error:
        return Decision(version, False, str(error), verdict, held=True)
    return Decision(version, True, judged.verdict.reason, verdict)


def _champion_at_length(experiment: Experiment, lost: Contest, rules: Rules) -> Contest:
    """The champion's model stays, but must serve at the length that was asked for."""
    assert lost.champion
    kept = Verdict(True, lost.verdict.reason, lost.verdict.rival)
    won = replace(lost, version=lost.champion, verdict=kept)
    return at_judged_length(experiment.store, won, rules.length)


def _cut_short(experiment: Experiment, test: list[Record], rules: Rules) -> Decision | None:
    """This retrain's own promotion, if it was interrupted between that and its report."""
    store, name = experiment.store, experiment.job.name
    moves = read_history(store, name).completed
    if experiment.run.result or not moves or moves[-1].action != "retrain":
        return None
    move, models = moves[-1], Models(store)
    assert move.after
    ours = {run.id for run in experiment.run.children().values()}
    if models.version(name, move.after).run_id not in ours:
        return None
    showing = show(models.load(name, move.after), test, rules)
    return Decision(move.after, True, move.reason, Verdict(True, move.reason, showing))
