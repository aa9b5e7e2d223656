"""`forget`."""

from typing import Annotated

from typer import Option

from gistmill_flows.cli import options as o
from gistmill_flows.cli.output import print_json, say


def forget(
    name: o.Name,
    ids: Annotated[list[str] | None, Option("--id", help="A record's id. Repeat for more.")] = None,
    yes: Annotated[bool, Option("--yes", help="Erase for good, instead of only listing.")] = False,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """List, or erase, every stored copy of a record."""
    from gistmill_flows.workspace import Workspace

    place = Workspace.open(workspace)
    from gistmill_flows.forgetting import command

    result = command.forget(name, ids or (), yes=yes, workspace=workspace)
    if as_json:
        return print_json(result)
    _say_list("The records and their near copies:", result["records"])
    _say_list("Erased from:" if yes else "With --yes, they would be erased from:", result["copies"])
    if not result["copies"]:
        say("gistmill has no copy left.")
    _say_list("Your own files still have them:", result["files"])
    _say_list(
        "These versions learned from them. To replace one, retrain, and promote with --force:",
        [f"{name}/{number}" for number in result["models"]],
    )
    _say_list("Other names have them too. Run `forget` for each:", result["other_names"])
    if yes and place.has_team:
        say(f"In each of the team's other workspaces, run: gistmill forget {name} --yes")
    return None


def _say_list(heading: str, lines: list[str]) -> None:
    if lines:
        say("\n  ".join([heading, *lines]))
