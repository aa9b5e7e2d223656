"""A version's own copy of its model, as one of MLflow's logged models.

`mlflow gc` deletes a run's files even while a version uses them, but spares a logged model's.
"""

from collections.abc import Iterable
from pathlib import Path

from mlflow.entities import LoggedModel
from mlflow.entities.model_registry import ModelVersion
from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

from gistmill_registry.store.artifacts import delete_artifact
from gistmill_registry.store.connection import OUR_TAG, Store, all_pages


def store_files(store: Store, experiment: str, folder: Path, run_id: str | None) -> LoggedModel:
    """Uploads the model in `folder` as a new logged model of this experiment."""
    copy = store.client.create_logged_model(experiment, "version", run_id, {OUR_TAG: "true"})
    store.client.log_model_artifacts(copy.model_id, str(folder))
    return store.client.finalize_logged_model(copy.model_id, "READY")


def rewrite_files(store: Store, uri: str, folder: Path) -> None:
    """Uploads the folder's files to `uri`, over any of the same name. Others there stay."""
    get_artifact_repository(uri, store.uri).log_artifacts(str(folder))


def unused_files(store: Store, experiment: str, used: Iterable[ModelVersion]) -> list[LoggedModel]:
    """The experiment's copies that none of these versions uses."""
    # The source of a version that was copied in MLflow only names the original.
    download_uri = store.client.get_model_version_download_uri
    sources = {
        download_uri(v.name, v.version) if (v.source or "").startswith("models:") else v.source
        for v in used
    }
    copies = all_pages(store.client.search_logged_models, [experiment], f"tags.{OUR_TAG} = 'true'")
    return [copy for copy in copies if copy.artifact_location not in sources]


def delete_files(store: Store, copy: LoggedModel) -> None:
    delete_artifact(store, copy.artifact_location)
    store.client.delete_logged_model(copy.model_id)
