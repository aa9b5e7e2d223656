"""`models`, `history`, `promote` and `rollback`."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from gistmill_flows.cli import options as o
from gistmill_flows.cli.output import pause_notice, print_json, print_table, say

if TYPE_CHECKING:
    from gistmill_registry.history import Move

Name = Annotated[str, Argument(help="The model's name.")]
Reason = Annotated[str | None, Option(help="Why, for the history.")]


def models(
    name: Annotated[str | None, Argument(help="Only this model's versions.")] = None,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """List versions, with their aliases and scores."""
    from gistmill_flows.workspace import Workspace

    store = Workspace.open(workspace).store()
    from gistmill_registry.history import read_history
    from gistmill_registry.models import Models

    registry = Models(store)
    paused = {n: read_history(store, n).paused for n in ([name] if name else registry.names())}
    rows: list[dict[str, Any]] = [
        row | {"paused": paused[n]} for n in paused for row in registry.describe(n)
    ]
    if as_json:
        return print_json(rows)
    columns = ("name", "version", "method", "aliases", "length", "dataset", "created")
    print_table(
        [*columns, "validation", "test"],
        [
            [*map(row.get, columns), *(row[s].get("objective") for s in ("validation", "test"))]
            for row in rows
        ],
    )
    for each in filter(paused.get, paused):
        say(pause_notice(each))
    return None


def history(name: Name, workspace: o.WorkspacePath = None, as_json: o.Json = False) -> None:
    """Show who moved the champion, when and why."""
    from gistmill_flows.workspace import Workspace

    store = Workspace.open(workspace).store()
    from gistmill_registry.history import read_history

    moves = read_history(store, name).moves
    if as_json:
        return print_json([move.to_json() for move in moves])
    rows = [
        [m.when, m.who, m.action + ("" if m.done else " (cut short)"), m.before, m.after, m.reason]
        for m in moves
    ]
    return print_table(["when", "who", "action", "from", "to", "why"], rows)


def promote(
    name: Name,
    version: Annotated[int, Argument(help="The version to make champion.")],
    force: Annotated[bool, Option("--force", help="Skip the gate. Needs --reason.")] = False,
    reason: Reason = None,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Run the gate, and make a version champion if it passes."""
    from gistmill_flows import champions

    move = champions.promote(name, version, force=force, reason=reason, workspace=workspace)
    _report(name, move, as_json)


def rollback(
    name: Name,
    to: Annotated[int | None, Option(help="An earlier champion's version.")] = None,
    reason: Reason = None,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Return to the last champion, and pause automatic promotion."""
    from gistmill_flows import champions

    _report(name, champions.rollback(name, to, reason=reason, workspace=workspace), as_json)
    if not as_json:
        say(pause_notice(name))


def _report(name: str, move: "Move", as_json: bool) -> None:
    if as_json:
        print_json({"name": name, "version": move.after, **move.to_json()})
    else:
        say(f"{move.reason}\nThe champion is now {name}/{move.after}.")
