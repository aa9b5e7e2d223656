"""When `champion` may move: after the gate, by force, or in a rollback."""

from dataclasses import replace

from gistmill.errors import GistmillError
from gistmill_registry.champion.challenge import (
    GateResult,
    LoadTest,
    run_gate,
    winner_as_judged,
)
from gistmill_registry.champion.history import Action, Move
from gistmill_registry.champion.moves import locked_history, move_champion
from gistmill_registry.judging.rules import Rules
from gistmill_registry.store.connection import Store
from gistmill_registry.versions.loading import load_version


class Refused(GistmillError):
    """The version didn't pass the gate."""


class ChampionChanged(GistmillError):
    """The champion changed, or promotion was paused, while the gate ran."""


def promote_winner(store: Store, won: GateResult, action: Action) -> Move:
    """Makes the version that passed the gate champion, if the one that it beat still is."""
    with locked_history(store, won.name) as history:
        if history.champion != won.champion or (action == "retrain" and history.paused):
            raise ChampionChanged(
                f"The champion of {won.name} changed while the gate ran. To judge against the "
                f"new one: gistmill promote {won.name} {won.version}"
            )
        return move_champion(store, history, action, won.version, won.verdict.reason)


def promote(
    store: Store,
    name: str,
    version: int,
    load_test: LoadTest,
    rules: Rules,
    *,
    force: bool = False,
    reason: str | None = None,
) -> Move:
    """A person's promotion. It ends a pause, even when the version is the champion already.

    Args:
        store: The MLflow that has the model.
        name: The registered model.
        version: The number of the version to promote.
        load_test: Called only if the gate runs.
        rules: What a win takes.
        force: Whether to skip the gate. It needs a `reason`.
        reason: The person's own words, for the history.

    Raises:
        Refused: If the version didn't pass the gate.
        ChampionChanged: If another command moved the champion while the gate ran.
    """
    reason = (reason or "").strip()
    if force and not reason:
        raise GistmillError('--force needs a reason for the history. Add --reason "…".')
    _check_usable(store, name, version)
    with locked_history(store, name) as history:
        if history.champion == version:
            confirmed = f"Confirmed as champion. {reason}".strip()
            return move_champion(store, history, "promote", version, confirmed)
        if force:
            return move_champion(store, history, "promote", version, f"Forced: {reason}")
    result = run_gate(store, name, version, load_test, rules)
    if not result.verdict.passed:
        advice = " To overrule: --force --reason TEXT" if result.rival_loaded else ""
        raise Refused(f"Not promoted. {result.verdict.reason}{advice}")
    result = winner_as_judged(store, result, rules)
    verdict = replace(result.verdict, reason=f"{result.verdict.reason} {reason}".strip())
    return promote_winner(store, replace(result, verdict=verdict), "promote")


def rollback(store: Store, name: str, to: int | None = None, reason: str | None = None) -> Move:
    """Returns to the champion before this one, or to an earlier one, and pauses promotion."""
    with locked_history(store, name) as history:
        if to is None:
            if not history.rollback_targets:
                raise GistmillError(f"{name} has no earlier champion to roll back to.")
            to = history.rollback_targets[-1]
        elif to == history.champion:
            raise GistmillError(f"{name}/{to} is the champion already.")
        elif to not in history.all_champions:
            raise GistmillError(
                f"{name}/{to} was never champion. Use: gistmill promote {name} {to}"
            )
        try:
            _check_usable(store, name, to)
        except GistmillError as error:
            raise GistmillError(f"{error} Name another champion with --to.") from error
        return move_champion(store, history, "rollback", to, reason or "Rolled back.")


def _check_usable(store: Store, name: str, version: int) -> None:
    """Raises unless the version loads and summarizes."""
    load_version(store, name, version).summarizer.summarize("It loads. It runs.")
