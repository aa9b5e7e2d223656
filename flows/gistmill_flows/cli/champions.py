"""`history`, `promote` and `rollback`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from gistmill_flows.cli import options as o
from gistmill_flows.cli.output import pause_notice, print_json, print_table, say

if TYPE_CHECKING:
    from gistmill_registry.champion.history import Move

Reason = Annotated[str | None, Option(help="Why, for the history.")]


def history(name: o.Name, workspace: o.WorkspacePath = None, as_json: o.Json = False) -> None:
    """Show who moved the champion, when and why."""
    from gistmill_flows.workspace import Workspace

    store = Workspace.open(workspace).ensure_store()
    from gistmill_registry.champion.moves import reconcile_history

    moves = reconcile_history(store, name).moves
    if as_json:
        return print_json([move.to_json() for move in moves])
    rows = [
        [m.when, m.who, m.action + ("" if m.done else " (cut short)"), m.before, m.after, m.reason]
        for m in moves
    ]
    return print_table(["when", "who", "action", "from", "to", "why"], rows)


def promote(
    name: o.Name,
    version: Annotated[int, Argument(help="The version to make champion.")],
    force: Annotated[bool, Option("--force", help="Skip the gate. Needs --reason.")] = False,
    reason: Reason = None,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Run the gate, and make a version champion if it passes."""
    from gistmill_flows.models import promotion

    move = promotion.promote(name, version, force=force, reason=reason, workspace=workspace)
    _print_move(name, move, as_json)


def rollback(
    name: o.Name,
    to: Annotated[int | None, Option(help="An earlier champion's version.")] = None,
    reason: Reason = None,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Return to the last champion, and pause automatic promotion."""
    from gistmill_flows.models import promotion

    _print_move(name, promotion.rollback(name, to, reason=reason, workspace=workspace), as_json)
    if not as_json:
        say(pause_notice(name))


def _print_move(name: str, move: "Move", as_json: bool) -> None:
    if as_json:
        print_json({"name": name, "version": move.after, **move.to_json()})
    else:
        say(f"{move.reason}\nThe champion is now {name}/{move.after}.")
