"""A person's promotion or rollback in a workspace. Each is sent to the webhook."""

from functools import partial
from pathlib import Path

from gistmill_flows.models.unseen_stories import latest_unseen_test
from gistmill_flows.runtime.webhook import notify
from gistmill_flows.workspace import Workspace
from gistmill_registry.champion import promotion
from gistmill_registry.champion.history import Move


def promote(
    name: str,
    version: int,
    *,
    force: bool = False,
    reason: str | None = None,
    workspace: str | Path | None = None,
) -> Move:
    """Makes a version champion if it passes the gate, on the name's latest test split.

    It also ends the pause in automatic promotion that a rollback began.

    Args:
        name: The model's name.
        version: The number of the version to promote.
        force: Whether to skip the gate. It needs a `reason`.
        reason: Why, for the history.
        workspace: The workspace's folder. By default GISTMILL_WORKSPACE, or the current folder.

    Returns:
        The move as the history has it. `before` and `after` are the old and the new champion.

    Raises:
        GistmillError: If the gate refuses the version, or the version doesn't load.
    """
    place = Workspace.open(workspace)
    store, rules = place.ensure_store(), place.settings().gate_rules(name)
    load_test = partial(latest_unseen_test, place, store, name)
    try:
        move = promotion.promote(store, name, version, load_test, rules, force=force, reason=reason)
    except promotion.Refused as refusal:
        notify(place, "refused", name, version, str(refusal))
        raise
    notify(place, "promoted", name, move.after, move.reason)
    return move


def rollback(
    name: str,
    to: int | None = None,
    *,
    reason: str | None = None,
    workspace: str | Path | None = None,
) -> Move:
    """Returns to an earlier champion, and pauses automatic promotion until a person promotes.

    Args:
        name: The model's name.
        to: The number of a former champion. By default the one before the present champion.
        reason: Why, for the history.
        workspace: The workspace's folder. By default GISTMILL_WORKSPACE, or the current folder.

    Returns:
        The move as the history has it. `before` and `after` are the old and the new champion.

    Raises:
        GistmillError: If there is no such former champion, or it doesn't load.
    """
    place = Workspace.open(workspace)
    move = promotion.rollback(place.ensure_store(), name, to, reason)
    notify(place, "rolled_back", name, move.after, move.reason)
    return move
