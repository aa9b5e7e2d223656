"""Runs the gate on a retrain's challenger, and promotes whichever model should serve."""

import logging
from dataclasses import dataclass, replace
from functools import partial

from gistmill_flows.models.unseen_stories import unseen_test
from gistmill_flows.runtime.tasks import step
from gistmill_flows.training.challenger import register_line
from gistmill_flows.training.request import RetrainRequest
from gistmill_flows.training.run import RetrainRun
from gistmill_registry.champion.challenge import (
    GateResult,
    record_verdict,
    run_gate,
    winner_as_judged,
)
from gistmill_registry.champion.history import History
from gistmill_registry.champion.moves import reconcile_history
from gistmill_registry.champion.promotion import ChampionChanged, promote_winner
from gistmill_registry.judging.evaluation import evaluate
from gistmill_registry.judging.gate import Verdict, model_labelled_stories, prefer_people
from gistmill_registry.judging.leaderboard import BASELINE, Leaderboard
from gistmill_registry.judging.rules import Rules
from gistmill_registry.versions.loading import load_version
from gistmill_registry.versions.models import Models

log = logging.getLogger("gistmill")


@dataclass(frozen=True)
class Decision:
    version: int  # the challenger, or what took its place: the baseline, or the champion's model
    promoted: bool
    reason: str
    verdict: Verdict  # on the challenger
    held: bool = False  # it won or went unjudged, so a later retrain may yet promote it


@step("gate")
def decide(run: RetrainRun, challenger: int, leaderboard: Leaderboard) -> Decision:
    request, store, name = run.request, run.store, run.name
    log.info("Judging %s/%d on the test split", name, challenger)
    rules = replace(request.settings.gate_rules(name), length=request.dataset.length)
    if decision := _already_promoted(run, rules):
        return decision
    result = run_gate(store, name, challenger, partial(unseen_test, run.dataset, store), rules)
    verdict = result.verdict
    if not verdict.passed and result.champion_differs:
        result = _champion_as_asked(run, result, rules)
    baseline_wins = result.champion is None and not verdict.passed and verdict.rival is not None
    version, reason = result.version, result.verdict.reason
    if not result.verdict.passed and not baseline_wins:
        return Decision(version, False, reason, verdict, held=not result.rival_loaded)
    if why := reason_to_hold(request, reconcile_history(store, name), version):
        how = "" if baseline_wins else f" To promote it: gistmill promote {name} {version}"
        return Decision(version, False, f"{reason} Held: {why}.{how}", verdict, held=True)
    if baseline_wins:
        result = _baseline_instead(run, verdict, leaderboard)
    try:
        promote_winner(store, result, "retrain")
    except ChampionChanged as error:
        return Decision(result.version, False, str(error), verdict, held=True)
    return Decision(result.version, True, result.verdict.reason, verdict)


def reason_to_hold(request: RetrainRequest, history: History, version: int) -> str | None:
    """Why the version may not be promoted automatically just now, or None if it may."""
    if not request.arguments.promote:
        return "--no-promote was given"
    if request.settings.gate.approval:
        return "gate.approval asks for a person"
    if history.paused:
        return "automatic promotion is paused after a rollback"
    if history.replaced_by_a_person(version):
        return "a person replaced it as champion"
    return None


def _champion_as_asked(run: RetrainRun, lost: GateResult, rules: Rules) -> GateResult:
    """The champion's model stays, but must serve with the length and patterns asked for."""
    assert lost.champion
    kept = Verdict(True, lost.verdict.reason, lost.verdict.rival)
    won = replace(lost, version=lost.champion, verdict=kept)
    return winner_as_judged(run.store, won, rules)


def _baseline_instead(run: RetrainRun, lost: Verdict, leaderboard: Leaderboard) -> GateResult:
    """Registers the baseline, so that a first retrain always leaves a champion."""
    assert leaderboard.baseline
    version = register_line(run, leaderboard.baseline, leaderboard)
    reason = f"{lost.reason} {BASELINE} takes its place, as {run.name}/{version}."
    verdict = Verdict(True, reason, lost.rival)
    record_verdict(run.store, run.name, version, verdict)
    return GateResult(run.name, version, None, verdict)


def _already_promoted(run: RetrainRun, rules: Rules) -> Decision | None:
    """This retrain's own promotion, if it was interrupted between that and its report."""
    moves = reconcile_history(run.store, run.name).completed
    if run.tracked.result or not moves or moves[-1].action != "retrain":
        return None
    move = moves[-1]
    assert move.after
    method_runs = {child.id for child in run.tracked.children().values()}
    if Models(run.store).version(run.name, move.after).run_id not in method_runs:
        return None
    champion = load_version(run.store, run.name, move.after)
    versions = [number for number in (move.before, move.after) if number]
    test = prefer_people(unseen_test(run.dataset, run.store, versions), rules)
    judged = evaluate(champion, test, rules.measure, rules.length) if test else None
    unproven = not judged or judged.stories < rules.min_texts
    verdict = Verdict(True, move.reason, judged, None, unproven, model_labelled_stories(test))
    return Decision(move.after, True, move.reason, verdict)
