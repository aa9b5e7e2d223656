"""Writes a name's corpus, reading options and length into params.yaml."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from gistmill.errors import GistmillError
from gistmill_flows.workspace.files import write_text
from gistmill_flows.workspace.settings import FORMAT, Dataset, Settings, read_yaml


@contextmanager
def provisional_dataset(path: Path, name: str, dataset: Dataset) -> Iterator[None]:
    """Writes the entry, for DVC to read. If its data is refused, the old entry comes back."""
    before = Settings.load(path).datasets.get(name)
    remember(path, name, dataset)
    try:
        yield
    except GistmillError:
        remember(path, name, before)
        raise


def remember(path: Path, name: str, dataset: Dataset | None) -> None:
    """Writes or drops one dataset's entry, and keeps the file's comments and layout."""
    yaml = YAML()
    yaml.width = 10_000
    yaml.representer.add_representer(type(None), _represent_null)
    document = read_yaml(path, yaml)
    entry = dataset.model_dump(exclude_none=True) if dataset else None
    if not document.get("datasets"):
        document["datasets"] = {}
    if document["datasets"].get(name) != entry or document.get("gistmill_format") != FORMAT:
        # The command that follows stores what an older release can't read.
        document["gistmill_format"], document["datasets"][name] = FORMAT, entry
        if entry is None:
            del document["datasets"][name]
        yaml.dump(document, text := io.StringIO())
        write_text(path, text.getvalue())


def _represent_null(representer: Any, value: None) -> Any:
    return representer.represent_scalar("tag:yaml.org,2002:null", "null")
