"""Writes a model into a folder that works with no workspace."""

from pathlib import Path

from gistmill.errors import GistmillError
from gistmill.saving import save
from gistmill.summarizer import Summarizer
from gistmill_flows.data.outputs import check_output
from gistmill_flows.models.column_names import write_columns
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.files import new_folder


def export_model(
    summarizer: Summarizer, folder: Path, workspace: Workspace, columns: dict[str, str]
) -> None:
    """The folder appears whole or not at all. `columns` are the model's own column names."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise GistmillError(f"{folder} is not empty. Name a new folder.")
    check_output(folder, workspace)
    with new_folder(folder) as draft:
        write_columns(draft, columns)
        save(summarizer, draft)
