"""Keeps a mistyped path from overwriting a corpus, a model or the workspace's state."""

from pathlib import Path

from gistmill.corpus import ReadOptions
from gistmill.corpus.columns import header_names
from gistmill.corpus.folders import is_part_of
from gistmill.errors import GistmillError
from gistmill.saving import MANIFEST
from gistmill_flows.data.headers import first_columns
from gistmill_flows.workspace import Workspace

_PLACEHOLDER = 1000  # bytes; a smaller file with no text column may be replaced


def check_output(out: Path, workspace: Workspace) -> None:
    """Refuses a file or folder that the user named, if writing it would harm something."""
    path = out.resolve()
    for folder in (path, *path.parents):
        if (folder / MANIFEST).is_file() and folder != path:
            raise _refused(out, f"lies in the exported model {folder}")
        if folder.name in (".gistmill", ".dvc"):
            raise _refused(out, f"lies in a workspace's {folder.name}")
    for name, dataset in workspace.settings().datasets.items() if workspace.exists else ():
        if is_part_of(path, workspace.root / dataset.corpus):
            raise _refused(out, f"is the corpus of {name}, or lies in it")


def check_replaceable(out: Path) -> None:
    """Refuses a file that may be a corpus, whether or not a workspace knows of it."""
    if not out.is_file() or is_score_output(out):
        return
    if has_texts(out, ReadOptions()) or out.stat().st_size > _PLACEHOLDER:
        raise _refused(out, "holds something other than the rows of `score`")


def is_score_output(path: Path) -> bool:
    columns = first_columns(path, ReadOptions(text_column="id"))
    if {"sentences", "model"} <= columns:
        return True
    return "error" in columns and not has_texts(path, ReadOptions())


def has_texts(path: Path, options: ReadOptions) -> bool:
    return bool(first_columns(path, options) & header_names(options))


def _refused(out: Path, cause: str) -> GistmillError:
    return GistmillError(f"{out} {cause}, so nothing is written there. Name another place.")
