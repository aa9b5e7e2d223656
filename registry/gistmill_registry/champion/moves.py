"""Moves `champion` and records it. Also records moves that were cut short or made by hand.

A move's run is made before the alias moves and finished after, so one that was cut short shows.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from gistmill_registry.champion.history import (
    MODEL_CREATED,
    WAS_CHAMPION,
    Action,
    History,
    Move,
    move_number,
    read_history,
)
from gistmill_registry.store.connection import PROMOTIONS, Store
from gistmill_registry.store.runs import current_user, tag_text
from gistmill_registry.versions.models import Models
from gistmill_registry.versions.reference import CHAMPION


def reconcile_history(store: Store, name: str) -> History:
    """Records any move that was cut short or made by hand, and returns the history."""
    with locked_history(store, name) as history:
        return history


@contextmanager
def locked_history(store: Store, name: str) -> Iterator[History]:
    """Reconciles the history, and keeps other commands from moving the champion meanwhile."""
    Models(store).get(name)  # a wrong name is refused before it gets a lock file
    with store.lock(name):
        store.ensure_experiment(name + PROMOTIONS)
        history = read_history(store, name)
        for repair in (_close_interrupted_moves, _record_manual_move, _tag_champions):
            if repair(store, history):
                history = read_history(store, name)
        yield history


def move_champion(store: Store, history: History, action: Action, to: int, reason: str) -> Move:
    """Makes a version champion. Call it once, inside the `locked_history` that gave `history`."""
    run_id = _start_move(store, history, action, history.champion, to, reason, current_user())
    Models(store).set_alias(history.model.name, CHAMPION, to)
    store.client.set_model_version_tag(history.model.name, str(to), WAS_CHAMPION, "true")
    return _finish_move(store, run_id)


def _start_move(
    store: Store,
    history: History,
    action: Action,
    before: int | None,
    after: int | None,
    reason: str,
    who: str,
) -> str:
    tags = {
        MODEL_CREATED: str(history.model.creation_timestamp),
        "number": str(max(map(move_number, history.runs), default=0) + 1),
        "action": action,
        "from": str(before or ""),
        "to": str(after or ""),
        "reason": tag_text(reason),
        "mlflow.user": who,
    }
    experiment = store.ensure_experiment(history.model.name + PROMOTIONS)
    name = f"{action}: {before or 'none'} → {after or 'none'}"
    return store.client.create_run(experiment, tags=tags, run_name=name).info.run_id


def _finish_move(store: Store, run_id: str) -> Move:
    store.client.set_terminated(run_id)
    return Move.from_run(store.client.get_run(run_id))


# Each repair returns whether it changed anything.


def _close_interrupted_moves(store: Store, history: History) -> bool:
    """A move that was cut short counts as done if the alias had already moved."""
    interrupted = [run for run in history.runs if run.info.status == "RUNNING"]
    for run in interrupted:
        if run.info.lifecycle_stage == "deleted":
            store.client.restore_run(run.info.run_id)
        is_done = Move.from_run(run).after == history.champion
        store.client.set_terminated(run.info.run_id, "FINISHED" if is_done else "KILLED")
    return bool(interrupted)


def _record_manual_move(store: Store, history: History) -> bool:
    recorded = history.completed[-1].after if history.completed else None
    if recorded == history.champion:
        return False
    reason = "The alias was changed outside gistmill; this is when that was noticed."
    run_id = _start_move(store, history, "manual", recorded, history.champion, reason, "unknown")
    _finish_move(store, run_id)
    return True


def _tag_champions(store: Store, history: History) -> bool:
    name, untagged = history.model.name, history.all_champions - history.tagged
    if untagged:
        untagged &= Models(store).versions(name).keys()  # some may have been deleted
    for number in untagged:
        store.client.set_model_version_tag(name, str(number), WAS_CHAMPION, "true")
    return bool(untagged)
