"""Works out a name's entry in params.yaml: its corpus, how to read that, and its length."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gistmill.corpus import SPLITS
from gistmill.corpus.columns import COLUMN_OPTIONS
from gistmill.corpus.folders import corpus_files
from gistmill.errors import GistmillError
from gistmill.length import Length
from gistmill.text.languages import language_code
from gistmill_flows.data.columns import reusable_columns
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.files import absolute
from gistmill_flows.workspace.settings import NAME, Dataset

_LENGTH_OPTIONS = ("sentences", "words", "chars", "ratio")
_READING_OPTIONS = (*COLUMN_OPTIONS.values(), "date_order", "encoding", "language")


def check_name_spelling(name: str) -> None:
    if not NAME.fullmatch(name):
        raise GistmillError(f"The name {name!r} must be at most 64 letters, digits, - and _.")


def corpus_location(workspace: Workspace, corpus: str | Path) -> str:
    """The corpus's path as params.yaml will have it. One inside the workspace moves with it."""
    path = absolute(corpus)
    if workspace.root.is_relative_to(path.resolve()):
        raise GistmillError(
            f"The workspace would lie inside the corpus {path}. Name the corpus's file or "
            "subfolder, or another folder with --workspace."
        )
    corpus_files(path)  # raises if there are none
    root = next((up for up in path.parents if up.resolve() == workspace.root), None)
    return str(path.relative_to(root) if root else path)


def name_from_path(path: Path) -> str:
    stem = path.name.split(".")[0]
    stem = path.parent.name if stem.lower() in (*SPLITS, "all") else stem
    decomposed = unicodedata.normalize("NFKD", stem.replace("đ", "d").replace("Đ", "D"))
    unaccented = "".join(c for c in decomposed if not unicodedata.combining(c))
    if not NAME.fullmatch(name := "-".join(re.findall(r"[\w-]+", unaccented))):
        raise GistmillError(f"{stem!r} makes no name of letters and digits. Give one with --name.")
    return name


def is_same_corpus(workspace: Workspace, remembered: Dataset | None, corpus: str) -> bool:
    root = workspace.root
    return bool(remembered and (root / remembered.corpus).resolve() == (root / corpus).resolve())


def updated_dataset(
    workspace: Workspace, remembered: Dataset | None, corpus: str, arguments: Mapping[str, Any]
) -> Dataset:
    """What was remembered for the name, overridden by what is given now."""
    keys = (*_LENGTH_OPTIONS, *_READING_OPTIONS, "split")
    given = {key: arguments[key] for key in keys if arguments.get(key) is not None}
    kept = remembered.model_dump() if remembered else {}
    if Length.of(**{key: given.get(key) for key in _LENGTH_OPTIONS}):
        kept |= dict.fromkeys(_LENGTH_OPTIONS)
    if remembered and not is_same_corpus(workspace, remembered, corpus):
        # The old file's encoding or language could misread a new one silently.
        kept |= dict.fromkeys(_READING_OPTIONS)
        read_options = Dataset(corpus=corpus, **given).read_options
        kept |= reusable_columns(remembered, [workspace.root / corpus], read_options)
    if "language" in given:
        given["language"] = language_code(given["language"])
    return Dataset.model_validate(kept | given | {"corpus": corpus})
