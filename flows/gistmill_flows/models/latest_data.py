"""A model's dataset versions: the latest, and each version's own. MLflow keeps their pointers."""

import json
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gistmill_flows.data.versions import (
    DatasetVersion,
    Pointer,
    ensure_version,
    list_datasets,
    version_of,
)
from gistmill_flows.workspace import Workspace
from gistmill_registry.store.connection import Store
from gistmill_registry.store.runs import KIND, TrackedRun
from gistmill_registry.versions.models import Models

_POINTER_TAG = "gistmill.dataset"


def set_latest_dataset(store: Store, dataset: DatasetVersion) -> None:
    pointer = json.dumps(dataset.read_pointer())
    store.client.set_registered_model_tag(dataset.name, _POINTER_TAG, pointer)


def check_out_latest_dataset(
    workspace: Workspace, store: Store, name: str
) -> DatasetVersion | None:
    """Brings it into this workspace, wherever the retrain ran. None if there was no retrain."""
    if not (model := Models(store).find(name)):
        return None
    experiment = Models(store).find_experiment(name)  # where release 0.1.0 kept the tag
    tags = (experiment.tags if experiment else {}) | model.tags
    if not (pointer := tags.get(_POINTER_TAG)):
        return None
    dataset = ensure_version(workspace, name, json.loads(pointer))
    dataset.check_out()
    return dataset


def set_training_dataset(run: TrackedRun, dataset: DatasetVersion) -> None:
    """On the run that trains a model, so that a gate in any workspace can see what it saw."""
    run.log(tags={_POINTER_TAG: json.dumps(dataset.read_pointer())})


def tagged_pointers(store: Store, name: str) -> list[Pointer]:
    """Of every dataset version that MLflow knows the name to have had."""
    return [json.loads(text) for text in {tag.pointer for tag in _pointer_tags(store, name)}]


def replace_pointers(store: Store, name: str, moved: dict[str, Pointer]) -> None:
    """Makes the name's runs and versions name the successor of each `moved` dataset version."""
    for tag in _pointer_tags(store, name):
        if tag.is_active and (pointer := moved.get(version_of(json.loads(tag.pointer)))):
            tag.set(tag.owner, _POINTER_TAG, json.dumps(pointer))
    for number, version in Models(store).versions(name).items() if Models(store).find(name) else ():
        if pointer := moved.get(version.tags.get("dataset", "")):
            store.client.set_model_version_tag(name, str(number), "dataset", version_of(pointer))


class _PointerTag(NamedTuple):
    pointer: str  # as JSON
    owner: str  # the name or id of a model, an experiment or a run
    set: Callable[[str, str, str], object]
    is_active: bool = True  # MLflow won't change what was deleted


def _pointer_tags(store: Store, name: str) -> Iterator[_PointerTag]:
    client = store.client
    if (model := Models(store).check_ours(name)) and (pointer := model.tags.get(_POINTER_TAG)):
        yield _PointerTag(pointer, name, client.set_registered_model_tag)
    for number in Models(store).experiments(name):
        experiment = client.get_experiment(number)
        if pointer := experiment.tags.get(_POINTER_TAG):
            is_active = experiment.lifecycle_stage == "active"
            yield _PointerTag(pointer, number, client.set_experiment_tag, is_active)
        for kind in ("retrain", "method"):
            for run in store.runs(number, {KIND: kind}, deleted=True):
                if pointer := run.data.tags.get(_POINTER_TAG):
                    is_active = run.info.lifecycle_stage == "active"
                    yield _PointerTag(pointer, run.info.run_id, client.set_tag, is_active)


def training_dataset(
    workspace: Workspace, store: Store, name: str, number: int
) -> DatasetVersion | None:
    """The version's own dataset version, if this workspace or its run has the pointer."""
    version = Models(store).version(name, number)
    for dataset in list_datasets(workspace):
        if dataset.version == version.tags.get("dataset"):
            return dataset
    if (run := store.find_run(version.run_id)) and (pointer := run.data.tags.get(_POINTER_TAG)):
        return ensure_version(workspace, name, json.loads(pointer))
    return None
