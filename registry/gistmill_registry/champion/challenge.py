"""Runs the gate on a registered version against the champion, and records the verdict on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from gistmill.errors import GistmillError
from gistmill.record import Record
from gistmill_registry.champion.moves import reconcile_history
from gistmill_registry.judging.gate import Verdict, judge
from gistmill_registry.judging.leaderboard import BASELINE
from gistmill_registry.judging.rules import Rules
from gistmill_registry.store.connection import Store
from gistmill_registry.store.runs import TrackedRun
from gistmill_registry.versions.loading import LoadedModel, load_from_run, load_version
from gistmill_registry.versions.models import Models
from gistmill_registry.versions.registering import register_changed
from gistmill_registry.versions.tags import BASELINE_RUN, scores_tag

# Gives the test records for these versions: the test split, less the stories that they saw.
LoadTest = Callable[[Sequence[int]], Sequence[Record]]


@dataclass(frozen=True)
class GateResult:
    """A verdict on a version. It holds only as long as `champion` is the champion."""

    name: str
    version: int
    champion: int | None
    verdict: Verdict
    rival_loaded: bool = True  # if not, nothing was judged
    champion_differs: bool = False  # from the length or the patterns that were asked for


def run_gate(
    store: Store, name: str, version: int, load_test: LoadTest, rules: Rules
) -> GateResult:
    """Judges a version against the champion, or the baseline if there is none. It holds no lock.

    Args:
        store: The MLflow that has the model.
        name: The registered model.
        version: The challenger's number.
        load_test: Called once, if both models load.
        rules: What a win takes.
    """
    challenger = load_version(store, name, version)
    champion = reconcile_history(store, name).champion
    if champion == version:
        verdict = Verdict(False, f"{name}/{version} is the champion.")
        return GateResult(name, version, champion, verdict)
    try:
        rival = load_version(store, name, champion) if champion else _baseline(store, name, version)
    except GistmillError as error:
        advice = f"To go on without it: gistmill promote {name} {version} --force --reason TEXT"
        verdict = Verdict(False, f"{error} {advice}")
        return GateResult(name, version, champion, verdict, rival_loaded=False)
    test = load_test([version, champion] if champion else [version])
    verdict = judge(challenger, rival, test, rules, "champion" if champion else "baseline")
    differs = bool(champion) and rules.would_change(rival.summarizer)
    # The champion's own model with the new length or patterns can only tie, so it needs no gain.
    has_new_setting = differs and not rules.would_change(challenger.summarizer)
    if champion and has_new_setting and _share_a_run(store, name, version, champion):
        reason = f"{name}/{version} is the champion's model, set to {rules.setting}."
        verdict = replace(verdict, passed=True, reason=reason)
    record_verdict(store, name, version, verdict)
    return GateResult(name, version, champion, verdict, champion_differs=differs)


def winner_as_judged(store: Store, won: GateResult, rules: Rules) -> GateResult:
    """A winner must serve with the gate's length and patterns, which may take a new version."""
    if not rules.setting:
        return won
    name, verdict = won.name, won.verdict
    version = register_changed(store, name, won.version, rules.applied_to)
    if version == won.version:
        return won
    note = f"{name}/{version} is the model of {name}/{won.version}, set to {rules.setting}."
    verdict = replace(verdict, reason=f"{verdict.reason} {note}")
    record_verdict(store, name, version, verdict)
    return replace(won, version=version, verdict=verdict)


def record_verdict(store: Store, name: str, version: int, verdict: Verdict) -> None:
    """Writes the verdict and the challenger's test scores to the version's tags."""
    judged = verdict.challenger
    tags = {
        "test": scores_tag(judged.means if judged else {}),
        "test_set": judged.test_set if judged else "none",
        "test_stories": str(judged.stories if judged else 0),
        "verdict": verdict.reason,
    }
    for key, value in tags.items():
        store.client.set_model_version_tag(name, str(version), key, value)


def _share_a_run(store: Store, name: str, first: int, second: int) -> bool:
    models = Models(store)
    return models.version(name, first).run_id == models.version(name, second).run_id


def _baseline(store: Store, name: str, version: int) -> LoadedModel:
    if not (run := store.find_run(Models(store).version(name, version).tags.get(BASELINE_RUN))):
        raise GistmillError(
            f"MLflow has no run of a `{BASELINE}` that was tuned beside {name}/{version}."
        )
    return load_from_run(TrackedRun(store, run), BASELINE)
