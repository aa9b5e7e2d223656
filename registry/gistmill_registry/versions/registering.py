"""Adds versions to a registered model. Asked twice for the same one, it adds only one."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gistmill.hashing import digest
from gistmill.summarizer import Summarizer
from gistmill_registry.protocol import VERSION_FILE
from gistmill_registry.store.artifacts import local_path
from gistmill_registry.store.connection import OUR_TAG, Store
from gistmill_registry.store.runs import TrackedRun
from gistmill_registry.versions.files import rewrite_files, store_files
from gistmill_registry.versions.loading import load_error, load_profile, load_version
from gistmill_registry.versions.models import Models
from gistmill_registry.versions.packaging import MODEL_FOLDER, write_model
from gistmill_registry.versions.tags import BASELINE_RUN

_DROP = "drop"  # a tag: the hash of a version's `drop` patterns, if they aren't its run's


def register_run(store: Store, name: str, run: TrackedRun, tags: dict[str, Any]) -> int:
    """The version that holds this run's model, added if there is none and repaired if damaged."""
    if not Models(store).check_ours(name):
        store.client.create_registered_model(name, {OUR_TAG: "true"})
    number = _find_version(store, name, run.id, tags)
    if number is None or load_error(store, name, number):
        with local_path(store, f"{run.artifact_uri}/{MODEL_FOLDER}") as folder:
            if number is None:
                return add_version(store, name, folder, run.id, tags)
            rewrite_files(store, Models(store).files_uri(name, number), folder)
    _write_version_file(store, name, number)
    return number


def register_changed(
    store: Store, name: str, number: int, change: Callable[[Summarizer], Summarizer]
) -> int:
    """The version that is the same model with another length or `drop`, added if there is none.

    Args:
        store: The MLflow that has the model.
        name: The registered model.
        number: The version to start from. It is returned if `change` changes nothing.
        change: Gives a copy of a summarizer with the length and `drop` that are wanted.
    """
    version, model = Models(store).version(name, number), load_version(store, name, number)
    if (summarizer := change(model.summarizer)) == model.summarizer:
        return number
    # The scores are left out, since they were for other summaries.
    tags = {key: version.tags.get(key, "") for key in ("method", "dataset", BASELINE_RUN)}
    tags["length"] = str(summarizer.length or version.tags.get("length"))
    if summarizer.drop != model.summarizer.drop or _DROP in version.tags:
        tags[_DROP] = digest(summarizer.drop)
    if found := _find_version(store, name, version.run_id, tags):
        return found
    with TemporaryDirectory(prefix="gistmill-") as scratch:
        folder, profile = Path(scratch, MODEL_FOLDER), load_profile(store, name, number)
        write_model(folder, replace(summarizer, version=None), model.seen, profile)
        card = f"The model of version {number}, whose card describes it."
        card += f" **Length:** {tags['length']}."
        return add_version(store, name, folder, version.run_id, tags, card)


def add_version(
    store: Store,
    name: str,
    folder: Path,
    run_id: str | None,
    tags: dict[str, Any],
    card: str | None = None,
) -> int:
    """Registers a copy of the model in `folder` as the next version, and returns its number."""
    found = Models(store).find_experiment(name)
    if found and found.lifecycle_stage == "active":
        experiment = found.experiment_id
    else:
        experiment = store.ensure_experiment(name)
    files = store_files(store, experiment, folder, run_id)
    version = store.client.create_model_version(
        name, files.artifact_location, run_id, tags, description=card, model_id=files.model_id
    )
    _write_version_file(store, name, int(version.version))
    return int(version.version)


def _write_version_file(store: Store, name: str, number: int) -> None:
    """Tells MLflow's own server which version it has loaded, so that its rows can say."""
    with TemporaryDirectory(prefix="gistmill-") as scratch:
        Path(scratch, VERSION_FILE).write_text(json.dumps({"name": name, "version": number}))
        rewrite_files(store, Models(store).files_uri(name, number), Path(scratch))


def _find_version(store: Store, name: str, run_id: str | None, tags: dict[str, Any]) -> int | None:
    """The version of this run that has the length and the patterns in `tags`, if there is one."""
    for number, version in Models(store).versions(name).items():
        has_same_setting = all(version.tags.get(key) == tags.get(key) for key in ("length", _DROP))
        if run_id and version.run_id == run_id and has_same_setting:
            return number
    return None
