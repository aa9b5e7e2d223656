"""Reads and deletes files that MLflow stores, whether they are in a folder or on a server."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from mlflow.artifacts import download_artifacts
from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository
from mlflow.utils.file_utils import local_file_uri_to_path

from gistmill_registry.store.connection import Store


@contextmanager
def local_path(store: Store, uri: str) -> Iterator[Path]:
    """An artifact as a file or folder on this machine, to read and not to change."""
    if uri.startswith("file:"):
        yield Path(local_file_uri_to_path(uri))
        return
    # A server may answer the download of a missing file with an error that is retried for minutes.
    folder, _, name = uri.rpartition("/")
    listed = get_artifact_repository(folder, store.uri).list_artifacts()
    if name not in {Path(file.path).name for file in listed}:
        raise FileNotFoundError(errno.ENOENT, "MLflow has no such file", uri)
    with TemporaryDirectory(prefix="gistmill-") as scratch:
        yield Path(download_artifacts(uri, dst_path=scratch, tracking_uri=store.uri))


def delete_artifact(store: Store, folder_uri: str, name: str | None = None) -> None:
    """Deletes the file or folder `name` from an artifact folder, or with no name, all of it."""
    get_artifact_repository(folder_uri, store.uri).delete_artifacts(name)
