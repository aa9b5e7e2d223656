"""Deletes the versions, model files and datasets that no alias or rollback needs."""

import shutil
from dataclasses import dataclass

from gistmill_flows.data.versions import delete_datasets, list_datasets
from gistmill_flows.workspace import Workspace
from gistmill_registry.champion.moves import locked_history
from gistmill_registry.pruning import apply_pruning, plan_pruning
from gistmill_registry.versions.models import Models


@dataclass(frozen=True)
class PruneResult:
    name: str
    versions: list[int]
    datasets: list[str]
    model_files: int  # the number of runs whose model files go
    deleted: bool  # False if all this was only listed


def prune(workspace: Workspace, name: str | None, keep: int, delete: bool) -> list[PruneResult]:
    """Lists what can go of one model or of all, sparing the newest `keep` versions.

    It is deleted only if `delete` is set.
    """
    store, results = workspace.ensure_store(), []
    # On a team's server, the workspace's own store stays as it is, and so does the data it needs.
    local = workspace.ensure_store(local=True)
    needed_locally = set() if local.uri == store.uri else Models(local).used_datasets()
    for each in [Models(store).get(name).name] if name else Models(store).names():
        with workspace.retrain_lock(each), locked_history(store, each) as history:
            plan = plan_pruning(store, history, keep)
            needed = plan.needed_datasets | needed_locally
            datasets = [
                dataset
                for dataset in list_datasets(workspace)
                if dataset.name == each and dataset.version not in needed and not dataset.is_current
            ]
            if delete:
                apply_pruning(store, plan)
                delete_datasets(workspace, datasets)
                shutil.rmtree(workspace.checkpoints / each, ignore_errors=True)
        versions = [dataset.version for dataset in datasets]
        results.append(PruneResult(each, plan.versions, versions, len(plan.runs), delete))
    return results
