"""Writes a summarizer as an MLflow model: data and a loader's name, with no pickle and no code."""

import json
from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from packaging.requirements import Requirement
from packaging.version import Version

from gistmill.hashing import digest
from gistmill.saving import save
from gistmill.summarizer import Summarizer
from gistmill_registry.store.runs import TrackedRun

LOADER = "gistmill_registry.pyfunc"  # every stored model names it, so it can't move

MODEL_FOLDER = "model"  # among a run's artifacts
SUMMARIZER_FOLDER = "data/summarizer"  # in a model's folder, where MLflow puts it
PROFILE_FILE = "profile.json"
SEEN_FILE = "seen.txt"


def log_model(
    run: TrackedRun, summarizer: Summarizer, seen: Iterable[str], profile: Any = None
) -> None:
    """Stores the model among the run's artifacts. The arguments are those of `write_model`."""
    with TemporaryDirectory(prefix="gistmill-") as scratch:
        write_model(folder := Path(scratch, MODEL_FOLDER), summarizer, seen, profile)
        run.client.log_artifacts(run.id, str(folder), MODEL_FOLDER)


def write_model(folder: Path, summarizer: Summarizer, seen: Iterable[str], profile: Any) -> None:
    """Writes the model into a new folder.

    Args:
        folder: It must not exist yet.
        summarizer: The model.
        seen: The `text_key` of each record that it was trained or tuned on.
        profile: Any JSON that describes those records, for measuring drift.
    """
    import mlflow.pyfunc
    import pandas as pd

    from gistmill_registry import pyfunc

    keys = sorted(set(seen))
    with TemporaryDirectory(prefix="gistmill-") as scratch:
        save(summarizer, data := Path(scratch, "summarizer"))
        mlflow.pyfunc.save_model(
            folder,
            loader_module=LOADER,
            data_path=str(data),
            signature=pyfunc.signature(),
            input_example=pd.DataFrame([pyfunc.EXAMPLE]),
            pip_requirements=_requirements(summarizer.method.neural),
            metadata={"seen": digest(keys)},
            # Or MLflow would copy the current folder's pyproject.toml and uv.lock.
            uv_project_path=scratch,
        )
    (folder / SEEN_FILE).write_text("\n".join(keys))
    (folder / PROFILE_FILE).write_text(json.dumps(profile))


def _requirements(neural: bool) -> list[str]:
    """Pins of the installed libraries. Not of gistmill: on PyPI, anyone could take that name."""
    extra = {"extra": "neural" if neural else ""}
    pins = []
    for needed in map(Requirement, metadata.requires("gistmill") or ()):
        if not needed.marker or needed.marker.evaluate(extra):
            with suppress(metadata.PackageNotFoundError):
                pins.append(f"{needed.name}=={Version(metadata.version(needed.name)).public}")
    return pins
