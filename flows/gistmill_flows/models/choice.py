"""Turns `--model` or `--method` into a summarizer."""

import logging
import os
from dataclasses import replace
from pathlib import Path

from gistmill.errors import GistmillError
from gistmill.methods import DEFAULT_METHOD
from gistmill.saving import MANIFEST, load
from gistmill.summarizer import Summarizer
from gistmill_registry.versions.reference import ModelReference

log = logging.getLogger("gistmill")

# The workspace and MLflow are imported late, so that `summarize` with a method starts quickly.


def choose_model(model: str | None, method: str | None, workspace: str | Path | None) -> Summarizer:
    """A registered version, an exported folder or an untrained method."""
    if model and method:
        raise GistmillError("Give --model or --method, not both.")
    if not model:
        return _untrained(method, workspace)
    if not in_registry(model, workspace):
        return load(Path(model).expanduser())
    from gistmill_flows.workspace import Workspace

    store = Workspace.open(workspace).ensure_store()
    from gistmill_registry.versions.loading import load_reference

    return load_reference(store, ModelReference.parse(model)).summarizer


def _untrained(method: str | None, workspace: str | Path | None) -> Summarizer:
    """With the `text.drop` of the workspace, if there is one."""
    untrained = Summarizer.untrained((method or DEFAULT_METHOD).lower())
    if not (workspace or os.environ.get("GISTMILL_WORKSPACE") or Path("params.yaml").exists()):
        return untrained
    from gistmill_flows.workspace import Workspace

    if not (place := Workspace.locate(workspace)).exists:
        return untrained
    settings = place.settings()
    if settings.datasets and not method:
        names = ", ".join(settings.datasets)
        log.warning("This is untrained %s. For your own, add --model: %s.", DEFAULT_METHOD, names)
    return replace(untrained, drop=settings.text.drop)


def in_registry(model: str, workspace: str | Path | None) -> bool:
    """A name in the registry wins over a folder that happens to share it; ./NAME is the folder."""
    from gistmill_flows.workspace import Workspace
    from gistmill_flows.workspace.settings import NAME

    name, place = ModelReference.parse(model).name, Workspace.locate(workspace)
    if not NAME.fullmatch(name):
        return False
    is_folder = (Path(model) / MANIFEST).is_file()
    return not is_folder or (place.exists and name in place.settings().datasets)
