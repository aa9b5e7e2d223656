"""Moves a laptop's workspace to a team's servers."""

import logging
import os
from typing import Any

from gistmill.errors import GistmillError
from gistmill_flows.data.dvc import default_remote
from gistmill_flows.data.versions import versions
from gistmill_flows.workspace import Workspace
from gistmill_registry.copying import copy_model
from gistmill_registry.models import Models

log = logging.getLogger("gistmill")


def migrate(workspace: Workspace) -> dict[str, Any]:
    """Copies, and leaves the workspace's own store as it is. Run again, it finishes the rest."""
    source = workspace.store(local=True)
    if not os.environ.get("MLFLOW_TRACKING_URI") or (target := workspace.store()).uri == source.uri:
        raise GistmillError("Set MLFLOW_TRACKING_URI to the team's MLflow server.")
    if not default_remote(workspace):
        raise GistmillError("Set the team's DVC remote: dvc remote add --default NAME URL")
    datasets = versions(workspace)
    for dataset in datasets:
        dataset.push()
    names = Models(source).names()
    for name in names:
        log.info("Copying the runs, versions and history of %s", name)
        copy_model(source, target, name)
    return {"models": names, "datasets": [f"{each.name}/{each.version}" for each in datasets]}
