"""`export` and `prune`."""

import shutil
from pathlib import Path
from typing import Any

from gistmill import GistmillError, Summarizer
from gistmill.saving import save
from gistmill_flows.files import new_folder
from gistmill_flows.outputs import check_output
from gistmill_flows.workspace import Workspace


def export(summarizer: Summarizer, folder: Path, workspace: Workspace) -> None:
    """Writes a folder that works alone. It appears whole or not at all."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise GistmillError(f"{folder} is not empty. Name a new folder.")
    check_output(folder, workspace)
    with new_folder(folder) as draft:
        save(summarizer, draft)


def prune(workspace: Workspace, name: str | None, keep: int, delete: bool) -> list[dict[str, Any]]:
    """For each name, what nothing can return to. It is deleted only if `delete` is set."""
    from gistmill_flows.data.versions import current, delete_versions, versions
    from gistmill_registry.history import locked_history
    from gistmill_registry.models import Models
    from gistmill_registry.pruning import delete_surplus, find_surplus

    store, found = workspace.store(), []
    # On a team's server, the workspace's own store stays as it is, and so does the data it needs.
    home = workspace.store(local=True)
    at_home = set() if home.uri == store.uri else Models(home).datasets()
    for each in [Models(store).get(name).name] if name else Models(store).names():
        with workspace.retrain_lock(each), locked_history(store, each) as history:
            surplus = find_surplus(store, each, history, keep)
            local = [dataset for dataset in versions(workspace) if dataset.name == each]
            needed = surplus.needed_datasets | at_home | {current(workspace, each)}
            datasets = [dataset for dataset in local if dataset.version not in needed]
            if delete:
                delete_surplus(store, each, surplus)
                delete_versions(workspace, datasets)
                shutil.rmtree(workspace.state / "checkpoints" / each, ignore_errors=True)
        found.append(
            {
                "name": each,
                "versions": surplus.versions,
                "datasets": [dataset.version for dataset in datasets],
                "model_files": len(surplus.runs),
                "deleted": delete,
            }
        )
    return found
