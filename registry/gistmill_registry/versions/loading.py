"""Loads a model that `packaging` wrote, from a version or from a run."""

import json
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from gistmill.errors import GistmillError
from gistmill.hashing import digest
from gistmill.saving import load
from gistmill.summarizer import Summarizer
from gistmill_registry.store.artifacts import local_path
from gistmill_registry.store.connection import Store
from gistmill_registry.store.credentials import redacted
from gistmill_registry.store.runs import TrackedRun
from gistmill_registry.versions.models import Models
from gistmill_registry.versions.packaging import LOADER, MODEL_FOLDER, PROFILE_FILE, SEEN_FILE
from gistmill_registry.versions.reference import ModelReference

# What reading a model raises if its files are missing or damaged.
_DAMAGE = (OSError, LookupError, TypeError, ValueError, YAMLError)


@dataclass(frozen=True)
class LoadedModel:
    """A summarizer from MLflow, with what the gate must know about it."""

    label: str  # how messages name it
    summarizer: Summarizer
    seen: frozenset[str]  # the `text_key` of each record that it was trained or tuned on


def load_reference(store: Store, reference: ModelReference) -> LoadedModel:
    return load_version(store, reference.name, Models(store).resolve(reference))


def load_version(store: Store, name: str, number: int) -> LoadedModel:
    version = Models(store).version(name, number)
    try:
        model = _load(store, Models(store).files_uri(name, number), f"{name}/{number}")
    except GistmillError as error:
        if version.run_id and not store.find_run(version.run_id):
            cause = "Its run was deleted for good, as `mlflow gc` does."
            raise GistmillError(f"{error} {cause}") from error
        raise
    model.summarizer.name, model.summarizer.version = name, number
    return model


def load_from_run(run: TrackedRun, label: str) -> LoadedModel:
    return _load(run.store, f"{run.artifact_uri}/{MODEL_FOLDER}", label)


def _load(store: Store, uri: str, label: str) -> LoadedModel:
    try:
        with local_path(store, uri) as folder:
            data, seen = _unpack(folder)
            return LoadedModel(label, load(data), seen)
    except (GistmillError, *_DAMAGE) as error:
        raise GistmillError(f"{label} doesn't load: {redacted(str(error)).rstrip('.')}.") from error


def _unpack(folder: Path) -> tuple[Path, frozenset[str]]:
    """The folder of the summarizer in an MLflow model, and the keys of the texts that it saw."""
    # Not by `Model.load`, which percent-decodes the path again.
    model = YAML(typ="safe").load(folder / "MLmodel")
    flavor = model["flavors"]["python_function"]
    keys = (folder / SEEN_FILE).read_text().split()
    if flavor["loader_module"] != LOADER or model["metadata"]["seen"] != digest(keys):
        raise ValueError("its files have changed since they were saved")
    return folder / flavor["data"], frozenset(keys)


def download_version(store: Store, name: str, number: int, target: Path) -> None:
    """Copies the version's summarizer into a new folder, for `gistmill.load` to check and read."""
    Models(store).version(name, number)  # for its message, if there is no such version
    with local_path(store, Models(store).files_uri(name, number)) as folder:
        try:
            data, _ = _unpack(folder)
        except _DAMAGE as error:
            raise GistmillError(f"{name}/{number} doesn't load: {error}.") from error
        shutil.copytree(data, target)


def load_error(store: Store, name: str, number: int) -> str | None:
    """Why the version doesn't load, or None if it does."""
    try:
        load_version(store, name, number)
    except GistmillError as error:
        return str(error)
    return None


def has_loadable_model(run: TrackedRun) -> bool:
    try:
        load_from_run(run, "The model")
    except GistmillError:
        return False
    return True


def load_profile(store: Store, name: str, number: int) -> Any:
    """The JSON that describes the version's training data, or None if it has none."""
    folders = [Models(store).files_uri(name, number)]
    if run := store.find_run(Models(store).version(name, number).run_id):
        folders.append(run.info.artifact_uri)  # where release 0.1.0 kept it
    for folder in folders:
        with suppress(FileNotFoundError), local_path(store, f"{folder}/{PROFILE_FILE}") as path:
            return json.loads(path.read_bytes())
    return None
