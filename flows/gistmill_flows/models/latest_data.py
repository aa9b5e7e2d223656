"""The dataset version of a model's latest retrain. MLflow keeps its pointer, for a whole team."""

import json

from gistmill.errors import GistmillError
from gistmill.record import Record
from gistmill_flows.data.versions import DatasetVersion, ensure_version
from gistmill_flows.workspace import Workspace
from gistmill_registry.store.connection import Store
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


def check_out_test_split(workspace: Workspace, store: Store, name: str) -> list[Record]:
    if not (dataset := check_out_latest_dataset(workspace, store, name)):
        raise GistmillError(f"{name} has no data. Run: gistmill retrain CORPUS --name {name}")
    return dataset.records("test")
