"""`export` and `prune`."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gistmill import GistmillError, Summarizer
from gistmill.saving import save
from gistmill_flows.workspace import Workspace


def export(summarizer: Summarizer, folder: Path) -> None:
    """Writes a folder that works alone. It appears whole or not at all."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise GistmillError(f"{folder} is not empty. Name a new folder.")
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".gistmill-", dir=folder.parent) as scratch:
        save(summarizer, Path(scratch, "model"))
        Path(scratch, "model").replace(folder)


def prune(workspace: Workspace, name: str | None, keep: int, delete: bool) -> list[dict[str, Any]]:
    """For each name, what nothing can return to. It is deleted only if `delete` is set."""
    from gistmill_flows.data.versions import current, delete_versions, versions
    from gistmill_registry.history import locked_history
    from gistmill_registry.models import Models
    from gistmill_registry.pruning import delete_surplus, find_surplus

    store, found = workspace.store(), []
    for each in [Models(store).get(name).name] if name else Models(store).names():
        with workspace.retrain_lock(each), locked_history(store, each) as history:
            surplus = find_surplus(store, each, history, keep)
            local = [dataset for dataset in versions(workspace) if dataset.name == each]
            needed = surplus.needed_datasets | {current(workspace, each)}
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
