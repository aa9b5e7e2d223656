"""`history`, `promote` and `rollback`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from gistmill.errors import GistmillError
from gistmill_flows.cli import options as o
from gistmill_flows.cli.output import pause_notice, print_json, print_table, say
from gistmill_registry.versions.reference import ModelReference

if TYPE_CHECKING:
    from gistmill_registry.champion.history import Move

Reason = Annotated[str | None, Option(help="Why, for the history.")]


def history(name: o.Name, workspace: o.WorkspacePath = None, as_json: o.Json = False) -> None:
    """Show who moved the champion or forgot a record, when and why."""
    from gistmill_flows.workspace import Workspace

    place = Workspace.open(workspace)
    from gistmill_flows.models.history import history_rows

    rows = history_rows(place, name)
    if as_json:
        return print_json(rows)
    for row in rows:
        row["action"] += "" if row["done"] else " (cut short)"
    cells = [
        [row[key] for key in ("when", "who", "action", "from", "to", "reason")] for row in rows
    ]
    return print_table(["when", "who", "action", "from", "to", "why"], cells)


def promote(
    name: Annotated[str, Argument(help="The model's name, or NAME/VERSION.")],
    version: Annotated[int | None, Argument(help="The version to make champion.")] = None,
    force: Annotated[bool, Option("--force", help="Skip the gate. Needs --reason.")] = False,
    reason: Reason = None,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Run the gate, and make a version champion if it passes."""
    if version is None:
        reference = ModelReference.parse(name)
        if not isinstance(reference.target, int):
            raise GistmillError(f"Name a version, as in: gistmill promote {reference.name} 2")
        name, version = reference.name, reference.target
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
