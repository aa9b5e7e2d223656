"""Moves `champion`: after a retrain, at a person's word, or back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from gistmill.errors import GistmillError
from gistmill.length import Length
from gistmill.record import Record
from gistmill_registry.gate import Rules, Verdict, judge
from gistmill_registry.history import Action, Move, locked_history, read_history
from gistmill_registry.models import FLOOR_RUN, Models, scores_tag
from gistmill_registry.packaging import Package, load_from_run
from gistmill_registry.store import Store
from gistmill_registry.tracking import TrackedRun


@dataclass(frozen=True)
class Contest:
    """A verdict, and the champion that it holds for."""

    name: str
    version: int
    champion: int | None
    verdict: Verdict
    settled: bool = True  # False if the rival didn't load, so that nothing was judged
    wrong_length: bool = False  # whether the champion's own length is not the one asked for


def contest(store: Store, name: str, version: int, test: Sequence[Record], rules: Rules) -> Contest:
    """Runs the gate on a version, and records the result on it. No lock is held meanwhile."""
    models = Models(store)
    challenger = models.load(name, version)
    champion = read_history(store, name).champion
    if champion == version:
        return Contest(
            name, version, champion, Verdict(False, f"{name}/{version} is the champion.")
        )
    try:
        rival = models.load(name, champion) if champion else _floor(store, name, version)
    except GistmillError as error:
        step = f"To go on without it: gistmill promote {name} {version} --force --reason TEXT"
        return Contest(name, version, champion, Verdict(False, f"{error} {step}"), settled=False)
    verdict = judge(challenger, rival, test, rules, floor=champion is None)
    wrong_length = bool(champion) and rules.length not in (None, rival.summarizer.length)
    runs = {models.version(name, number).run_id for number in (version, champion or version)}
    if wrong_length and len(runs) == 1 and challenger.summarizer.length == rules.length:
        reason = f"{name}/{version} is the champion's model, set to {rules.length}."
        verdict = replace(verdict, passed=True, reason=reason)
    record_verdict(store, name, version, verdict)
    return Contest(name, version, champion, verdict, wrong_length=wrong_length)


def at_judged_length(store: Store, judged: Contest, length: Length | None) -> Contest:
    """A winner must serve at the length that it was judged at, which may take a new version."""
    name, verdict = judged.name, judged.verdict
    version = Models(store).at_length(name, judged.version, length) if length else judged.version
    if version == judged.version:
        return judged
    note = f"{name}/{version} is the model of {name}/{judged.version}, set to {length}."
    verdict = replace(verdict, reason=f"{verdict.reason} {note}")
    record_verdict(store, name, version, verdict)
    return replace(judged, version=version, verdict=verdict)


def record_verdict(store: Store, name: str, version: int, verdict: Verdict) -> None:
    scores = verdict.challenger.means if verdict.challenger else {}
    for key, value in {"test": scores_tag(scores), "verdict": verdict.reason}.items():
        store.client.set_model_version_tag(name, str(version), key, value)


def _floor(store: Store, name: str, version: int) -> Package:
    if not (run := store.find_run(Models(store).version(name, version).tags.get(FLOOR_RUN))):
        raise GistmillError(
            f"MLflow has no run of a `lead` that was tuned beside {name}/{version}."
        )
    return load_from_run(TrackedRun(store, run), "lead")


class Refused(GistmillError):
    """The gate said no."""


class Overtaken(GistmillError):
    """The champion changed, or promotion was paused, while the gate ran."""


def crown(store: Store, judged: Contest, action: Action) -> Move:
    """Makes the judged version champion, if its rival still is."""
    with locked_history(store, judged.name) as history:
        if history.champion != judged.champion or (action == "retrain" and history.paused):
            raise Overtaken(
                f"The champion of {judged.name} changed while the gate ran. To judge against the "
                f"new one: gistmill promote {judged.name} {judged.version}"
            )
        return history.move(action, judged.version, judged.verdict.reason)


def promote(
    store: Store,
    name: str,
    version: int,
    test: Callable[[], Sequence[Record]],
    rules: Rules,
    *,
    force: bool = False,
    reason: str | None = None,
) -> Move:
    """A person's promotion. It ends a pause, even when the version is the champion already."""
    reason = (reason or "").strip()
    if force and not reason:
        raise GistmillError('--force needs a reason for the history. Add --reason "…".')
    _check_runs(store, name, version)
    with locked_history(store, name) as history:
        if history.champion == version:
            return history.move("promote", version, f"Confirmed as champion. {reason}".strip())
        if force:
            return history.move("promote", version, f"Forced: {reason}")
    judged = contest(store, name, version, test(), rules)
    if not judged.verdict.passed:
        step = " To overrule: --force --reason TEXT" if judged.settled else ""
        raise Refused(f"Not promoted. {judged.verdict.reason}{step}")
    judged = at_judged_length(store, judged, rules.length)
    verdict = replace(judged.verdict, reason=f"{judged.verdict.reason} {reason}".strip())
    return crown(store, replace(judged, verdict=verdict), "promote")


def rollback(store: Store, name: str, to: int | None = None, reason: str | None = None) -> Move:
    """Returns to the champion before this one, or to an earlier one, and pauses promotion."""
    with locked_history(store, name) as history:
        if to is None:
            if not history.earlier:
                raise GistmillError(f"{name} has no earlier champion to roll back to.")
            to = history.earlier[-1]
        elif to == history.champion:
            raise GistmillError(f"{name}/{to} is the champion already.")
        elif to not in history.champions:
            raise GistmillError(
                f"{name}/{to} was never champion. Use: gistmill promote {name} {to}"
            )
        try:
            _check_runs(store, name, to)
        except GistmillError as error:
            raise GistmillError(f"{error} Name another champion with --to.") from error
        return history.move("rollback", to, reason or "Rolled back.")


def _check_runs(store: Store, name: str, version: int) -> None:
    """Raises unless the version loads and summarizes."""
    Models(store).load(name, version).summarizer.summarize("It loads. It runs.")
