"""`models`, `compare`, `export` and `prune`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gistmill_flows.cli import options as o
from gistmill_flows.cli.output import pause_notice, print_json, print_scores, print_table, say

Version = Annotated[str, Argument(help="A version's number, or an alias.")]


def models(
    name: Annotated[str | None, Argument(help="Only this model's versions.")] = None,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """List versions, with their aliases and scores."""
    from gistmill_flows.workspace import Workspace

    place = Workspace.open(workspace)
    store, min_texts = place.ensure_store(), place.settings().gate.min_texts
    from gistmill_registry.champion.moves import reconcile_history
    from gistmill_registry.versions.models import Models
    from gistmill_registry.versions.tags import list_versions

    names = [name] if name else Models(store).names()
    paused = [each for each in names if reconcile_history(store, each).paused]
    versions = [version for each in names for version in list_versions(store, each)]
    unproven = [v for v in versions if v.test_stories is not None and v.test_stories < min_texts]
    if as_json:
        return print_json(
            [vars(v) | {"paused": v.name in paused, "unproven": v in unproven} for v in versions]
        )
    columns = ("name", "version", "method", "aliases", "length", "dataset", "created")
    rows = [
        [getattr(each, column) for column in columns]
        + [each.validation.get("objective"), each.test.get("objective")]
        + [each.test_set or ("unknown" if each.test else None), each.test_stories]
        + ["unproven" if each in unproven else ""]
        for each in versions
    ]
    print_table([*columns, "validation", "test", "test set", "stories", ""], rows)
    if len({(v.dataset, v.test_set or v.version) for v in versions}) > 1:
        say(
            "Validation scores compare only on one dataset, and test scores on one known test set. "
            "For any two versions: gistmill compare NAME A B"
        )
    for each in paused:
        say(pause_notice(each))
    return None


def compare(
    name: o.Name,
    a: Version,
    b: Version,
    out: Annotated[Path | None, Option(help="The page. By default in the workspace.")] = None,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Score two versions side by side on the test split."""
    from gistmill_flows.models import comparison

    result = comparison.compare(name, a, b, out=out, workspace=workspace)
    if as_json:
        return print_json(result)
    print_scores("model", [(row["model"], row, row["interval"]) for row in result["scores"]])
    labels = [row["model"] for row in result["scores"]]
    for field, rows in result["slices"].items():
        say()
        cells = [[row["value"], row["stories"], *row["objectives"]] for row in rows]
        print_table([field, "stories", *labels], cells)
    return say(f"\n{result['reason']}\nReport: {result['report']}")


def export(
    model: Annotated[str, Argument(help="NAME, NAME@ALIAS or NAME/VERSION.")],
    folder: Annotated[Path, Argument(metavar="DIR", help="A new folder.")],
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Write a model into a folder that works with no workspace."""
    from gistmill_flows.models.choice import choose_model, in_registry
    from gistmill_flows.models.column_names import read_columns, remembered_columns
    from gistmill_flows.models.export import export_model
    from gistmill_flows.workspace import Workspace

    summarizer = choose_model(model, None, workspace)
    place = Workspace.locate(workspace)
    if in_registry(model, workspace):
        columns = remembered_columns(place.settings(), summarizer.name)
    else:
        columns = read_columns(Path(model).expanduser())
    export_model(summarizer, folder, place, columns)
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
    from gistmill_flows.workspace import Workspace

    place = Workspace.open(workspace)
    from gistmill_flows.models import pruning

    results = pruning.prune(place, name, keep, delete=yes)
    if as_json:
        return print_json([*map(vars, results)])
    things = []
    for each in results:
        things += [f"version {each.name}/{number}" for number in each.versions]
        things += [f"dataset {each.name}/{version}" for version in each.datasets]
        if each.model_files:
            things.append(f"model files in MLflow's runs of {each.name}: {each.model_files}")
    if not things:
        return say("Nothing to delete.")
    say("\n  ".join(["Deleted:" if yes else "With --yes, this would delete:", *things]))
    return None
