"""A model's dataset versions: the latest, and each version's own. MLflow keeps their pointers."""

import json

from gistmill_flows.data.versions import DatasetVersion, ensure_version, list_datasets
from gistmill_flows.workspace import Workspace
from gistmill_registry.store.connection import Store
from gistmill_registry.store.runs import TrackedRun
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
