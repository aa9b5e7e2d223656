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
    from gistmill_flows.settings import NAME
    from gistmill_flows.workspace import Workspace

    folder, place = Path(model).expanduser(), Workspace.locate(workspace)
    name = model.replace("@", "/").partition("/")[0]
    # A name in the registry wins over a folder that happens to share it; ./NAME is the folder.
    registered = place.exists and name in place.settings().datasets
    if not NAME.fullmatch(name) or ((folder / MANIFEST).is_file() and not registered):
        return gistmill.load(folder)
    from gistmill_registry.models import Models

    models = Models(Workspace.open(workspace).store())
    return models.load(*models.resolve(model)).summarizer
