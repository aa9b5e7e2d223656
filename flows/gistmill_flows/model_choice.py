"""Turns `--model` or `--method` into a summarizer."""

from pathlib import Path

import gistmill
from gistmill import GistmillError, Summarizer
from gistmill.methods import DEFAULT_METHOD
from gistmill.saving import MANIFEST


def choose_model(model: str | None, method: str | None, workspace: str | Path | None) -> Summarizer:
    """An alias is resolved here, once."""
    if model and method:
        raise GistmillError("Give --model or --method, not both.")
    if not model:
        return Summarizer.untrained((method or DEFAULT_METHOD).lower())
    if not in_registry(model, workspace):
        return gistmill.load(Path(model).expanduser())
    from gistmill_flows.workspace import Workspace

    store = Workspace.open(workspace).store()
    from gistmill_registry.models import Models

    return Models(store).load(*Models(store).resolve(model)).summarizer


def in_registry(model: str, workspace: str | Path | None) -> bool:
    """A name in the registry wins over a folder that happens to share it; ./NAME is the folder."""
    from gistmill_flows.settings import NAME
    from gistmill_flows.workspace import Workspace

    name, place = model.replace("@", "/").partition("/")[0], Workspace.locate(workspace)
    if not NAME.fullmatch(name):
        return False
    is_folder = (Path(model) / MANIFEST).is_file()
    return not is_folder or (place.exists and name in place.settings().datasets)
