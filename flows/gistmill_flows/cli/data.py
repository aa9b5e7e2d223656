"""`datasets`, and the `stage` that DVC calls."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gistmill.errors import GistmillError, unknown
from gistmill_flows.cli import options as o
from gistmill_flows.cli.output import print_json, print_table


def datasets(
    name: Annotated[str | None, Argument(help="Only this name's versions.")] = None,
    version: Annotated[str | None, Argument(help="Only this version.")] = None,
    out: Annotated[Path | None, Option(help="Copy the version into this new folder.")] = None,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """List the versions of the data, or get one back."""
    from gistmill.corpus import SPLITS
    from gistmill_flows.data.forgotten.moves import successor_of
    from gistmill_flows.data.forgotten.notes import ForgottenNotes
    from gistmill_flows.data.outputs import check_output
    from gistmill_flows.data.versions import list_datasets
    from gistmill_flows.workspace import Workspace

    (place := Workspace.open(workspace)).make_private()
    found = list_datasets(place, name)
    if version:
        known = {dataset.version: dataset for dataset in found}
        for each in {dataset.name for dataset in found}:
            if successor := successor_of(ForgottenNotes(place, each), version):
                known[version] = successor
        if version not in known:
            raise unknown("dataset version", version, known)
        found = [known[version]]
    if out:
        if not version or out.exists():
            raise GistmillError("--out needs NAME, VERSION and a folder that doesn't exist yet.")
        check_output(out, place)
        found[0].copy_to(out)
    found.sort(key=lambda dataset: (dataset.name, dataset.info().created))
    if as_json:
        return print_json([dataset.to_json() for dataset in found])
    rows = []
    for dataset in found:
        info, note = dataset.info(), "current" if dataset.is_current else ""
        sizes = [info.records[split] for split in SPLITS]
        rows.append([dataset.name, dataset.version, info.created, *sizes, info.set_aside, note])
    return print_table(["name", "version", "created", *SPLITS, "set aside", ""], rows)


def stage(stage: str, name: str) -> None:
    """Run one data stage. dvc.yaml calls this in the workspace."""
    from gistmill_flows.data.stages import run_stage
    from gistmill_flows.workspace import Workspace

    (workspace := Workspace.open(".")).make_private()
    run_stage(workspace, stage, name)
