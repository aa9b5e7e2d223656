"""A summarizer as an MLflow model: data and the name of a loader, with no pickle and no code."""

import errno
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mlflow.artifacts import download_artifacts
from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository
from mlflow.utils.file_utils import local_file_uri_to_path
from packaging.requirements import Requirement
from packaging.version import Version
from ruamel.yaml import YAML, YAMLError

import gistmill
from gistmill import GistmillError, Summarizer
from gistmill.hashing import digest
from gistmill.saving import save
from gistmill_registry.credentials import redacted
from gistmill_registry.store import Store
from gistmill_registry.tracking import TrackedRun

ARTIFACT = "model"
PROFILE = "profile.json"

_LOADER = "gistmill_registry.pyfunc"
_SEEN = "seen.txt"


@dataclass(frozen=True)
class Package:
    label: str  # how messages name it
    summarizer: Summarizer
    seen: frozenset[str]  # keys of the texts that it was trained or tuned on


def log_model(
    run: TrackedRun, summarizer: Summarizer, seen: Iterable[str], profile: Any = None
) -> None:
    """`profile` describes the training data, and is kept with the model as JSON."""
    with TemporaryDirectory(prefix="gistmill-") as scratch:
        write_model(folder := Path(scratch, ARTIFACT), summarizer, seen, profile)
        run.client.log_artifacts(run.id, str(folder), ARTIFACT)


def write_model(folder: Path, summarizer: Summarizer, seen: Iterable[str], profile: Any) -> None:
    import mlflow.pyfunc
    import pandas as pd

    from gistmill_registry import pyfunc

    keys = sorted(set(seen))
    with TemporaryDirectory(prefix="gistmill-") as scratch:
        save(summarizer, data := Path(scratch, "summarizer"))
        mlflow.pyfunc.save_model(
            folder,
            loader_module=_LOADER,
            data_path=str(data),
            signature=pyfunc.signature(),
            input_example=pd.DataFrame([pyfunc.EXAMPLE]),
            pip_requirements=_requirements(summarizer.method.neural),
            metadata={"seen": digest(keys)},
            # Or MLflow would copy the current folder's pyproject.toml and uv.lock.
            uv_project_path=scratch,
        )
    (folder / _SEEN).write_text("\n".join(keys))
    (folder / PROFILE).write_text(json.dumps(profile))


def load_package(store: Store, uri: str, label: str) -> Package:
    try:
        with fetched(store, uri) as folder:
            # Not by `Model.load`, which percent-decodes the path again.
            model = YAML(typ="safe").load(folder / "MLmodel")
            flavor = model["flavors"]["python_function"]
            keys = (folder / _SEEN).read_text().split()
            if flavor["loader_module"] != _LOADER or model["metadata"]["seen"] != digest(keys):
                raise ValueError("its files have changed since they were saved")
            return Package(label, gistmill.load(folder / flavor["data"]), frozenset(keys))
    except (GistmillError, OSError, LookupError, TypeError, ValueError, YAMLError) as error:
        raise GistmillError(f"{label} doesn't load: {redacted(str(error)).rstrip('.')}.") from error


def load_from_run(run: TrackedRun, label: str) -> Package:
    return load_package(run.store, f"{run.artifact_uri}/{ARTIFACT}", label)


def is_whole(run: TrackedRun) -> bool:
    try:
        load_from_run(run, "The model")
    except GistmillError:
        return False
    return True


@contextmanager
def fetched(store: Store, uri: str) -> Iterator[Path]:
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


def _requirements(neural: bool) -> list[str]:
    """The libraries in use. gistmill is left out: no index has it, so its name is anyone's."""
    extra = {"extra": "neural" if neural else ""}
    pins = []
    for needed in map(Requirement, metadata.requires("gistmill") or ()):
        if not needed.marker or needed.marker.evaluate(extra):
            with suppress(metadata.PackageNotFoundError):
                pins.append(f"{needed.name}=={Version(metadata.version(needed.name)).public}")
    return pins
