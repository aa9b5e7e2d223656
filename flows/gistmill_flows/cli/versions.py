"""`compare`, `export` and `prune`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gistmill_flows.cli import options as o
from gistmill_flows.cli.output import print_json, print_scores, say

Version = Annotated[str, Argument(help="A version's number, or an alias.")]


def compare(
    name: Annotated[str, Argument(help="The model's name.")],
    a: Version,
    b: Version,
    out: Annotated[Path | None, Option(help="The page. By default in the workspace.")] = None,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Score two versions side by side on the test split."""
    from gistmill_flows import champions

    result = champions.compare(name, a, b, out=out, workspace=workspace)
    if as_json:
        return print_json(result)
    print_scores("model", [(row["model"], row, row["interval"]) for row in result["scores"]])
    return say(f"\n{result['reason']}\nReport: {result['report']}")


def export(
    model: Annotated[str, Argument(help="NAME, NAME@ALIAS or NAME/VERSION.")],
    folder: Annotated[Path, Argument(metavar="DIR", help="A new folder.")],
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Write a model into a folder that works with no workspace."""
    from gistmill_flows import housekeeping
    from gistmill_flows.model_choice import choose_model
    from gistmill_flows.workspace import Workspace

    summarizer = choose_model(model, None, workspace)
    housekeeping.export(summarizer, folder, Workspace.locate(workspace))
    if as_json:
        where = {"folder": str(folder.resolve())}
        return print_json({"name": summarizer.name, "version": summarizer.version} | where)
    return say(f"Wrote {summarizer.label} to {folder}.")


def prune(
    name: Annotated[str | None, Argument(help="Only this model.")] = None,
    keep: Annotated[int, Option(min=0, help="Also keep this many of the newest versions.")] = 0,
    yes: Annotated[bool, Option("--yes", help="Delete, instead of only listing.")] = False,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """List, or delete, what no alias or rollback needs."""
    from gistmill_flows import housekeeping
    from gistmill_flows.workspace import Workspace

    found = housekeeping.prune(Workspace.open(workspace), name, keep, yes)
    if as_json:
        return print_json(found)
    things = []
    for each in found:
        things += [f"version {each['name']}/{number}" for number in each["versions"]]
        things += [f"dataset {each['name']}/{version}" for version in each["datasets"]]
        if each["model_files"]:
            things.append(f"model files of {each['model_files']} runs of {each['name']}")
    if not things:
        return say("Nothing to delete.")
    say("\n  ".join(["Deleted:" if yes else "With --yes, this would delete:", *things]))
    return None
