"""Moves a laptop's workspace to a team's servers."""

import logging
from dataclasses import dataclass

from gistmill.errors import GistmillError
from gistmill_flows.data.dvc import default_remote
from gistmill_flows.data.labels.sharing import share_labels
from gistmill_flows.data.labels.store import LabelStore
from gistmill_flows.data.versions import list_datasets
from gistmill_flows.workspace import Workspace
from gistmill_registry.copying import copy_model
from gistmill_registry.versions.models import Models

log = logging.getLogger("gistmill")


@dataclass(frozen=True)
class MigrateResult:
    models: list[str]
    datasets: list[str]  # each as NAME/VERSION
    labels: list[str]  # the names that have some


def migrate(workspace: Workspace) -> MigrateResult:
    """Copies, and leaves the workspace's own store as it is. Run again, it finishes the rest."""
    source = workspace.ensure_store(local=True)
    if (target := workspace.ensure_store()).uri == source.uri:
        raise GistmillError("Set MLFLOW_TRACKING_URI to the team's MLflow server.")
    if not default_remote(workspace):
        raise GistmillError("Set the team's DVC remote: dvc remote add --default NAME URL")
    stores = [LabelStore(workspace, name) for name in workspace.settings().datasets]
    for labels in stores:
        share_labels(labels)  # first, since a colleague may have forgotten some of this data
    datasets = list_datasets(workspace)
    for dataset in datasets:
        dataset.push()
    names = Models(source).names()
    for name in names:
        log.info("Copying the runs, versions and history of %s", name)
        copy_model(source, target, name)
    versions = [f"{each.name}/{each.version}" for each in datasets]
    return MigrateResult(names, versions, [labels.name for labels in stores if labels.files()])
