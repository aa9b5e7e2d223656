"""MLflow runs that are found again by a key, so that interrupted work goes on in the same run."""

import getpass
import json
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from mlflow.entities import Dataset, DatasetInput, InputTag, Metric, Param, Run, RunTag

from gistmill_registry.store.connection import Store
from gistmill_registry.store.credentials import describe_error

# The names of tags.
KEY = "gistmill.key"  # a hash of all that decides the run's result
KIND = "gistmill.kind"  # retrain, method, trial or score
PARENT = "mlflow.parentRunId"

_RESULT = "gistmill.result"
_LONGEST_VALUE = 5000


class TrackedRun:
    """An MLflow run that can store its result, as JSON, for a later command to reuse."""

    def __init__(self, store: Store, run: Run) -> None:
        self.store, self.client = store, store.client
        self.id: str = run.info.run_id
        self.experiment: str = run.info.experiment_id
        self.artifact_uri: str = run.info.artifact_uri
        self.finished: bool = run.info.status == "FINISHED"
        self._active = run.info.lifecycle_stage == "active"
        self.result: dict[str, Any] | None = None  # what `finish` recorded, if the run got that far
        if self.finished and _RESULT in run.data.tags:
            self.result = json.loads(run.data.tags[_RESULT])

    @classmethod
    def ensure(cls, store: Store, experiment: str, name: str, tags: dict[str, str]) -> "TrackedRun":
        """The run with these tags, created if there is none."""
        found = store.runs(experiment, tags)
        return cls(store, found[0]) if found else cls.create(store, experiment, name, tags)

    @classmethod
    def create(cls, store: Store, experiment: str, name: str, tags: dict[str, str]) -> "TrackedRun":
        tags = tags | {"mlflow.user": current_user(), "mlflow.source.name": "gistmill"}
        return cls(store, store.client.create_run(experiment, tags=tags, run_name=name))

    @classmethod
    def get(cls, store: Store, run_id: str) -> "TrackedRun":
        return cls(store, store.client.get_run(run_id))

    def add_child(self, name: str, kind: str, key: str) -> "TrackedRun":
        tags = {PARENT: self.id, KIND: kind, KEY: key}
        return self.create(self.store, self.experiment, name, tags)

    def ensure_child(self, name: str, kind: str, key: str) -> "TrackedRun":
        tags = {PARENT: self.id, KIND: kind, KEY: key}
        return self.ensure(self.store, self.experiment, name, tags)

    def children(self) -> dict[str, "TrackedRun"]:
        """The child runs, by their key."""
        found = self.store.runs(self.experiment, {PARENT: self.id})
        return {run.data.tags.get(KEY, ""): TrackedRun(self.store, run) for run in found}

    def log(
        self,
        params: Mapping[str, Any] | None = None,
        metrics: Mapping[str, float] | None = None,
        tags: Mapping[str, Any] | None = None,
        step: int = 0,
    ) -> None:
        now = int(time.time() * 1000)
        self.client.log_batch(
            self.id,
            metrics=[Metric(key, value, now, step) for key, value in (metrics or {}).items()],
            params=[Param(key, tag_text(value)) for key, value in (params or {}).items()],
            tags=[RunTag(key, tag_text(value)) for key, value in (tags or {}).items()],
        )

    def log_dataset(self, name: str, version: str, counts: Mapping[str, int]) -> None:
        source = json.dumps({"uri": f"dvc://{name}/{version}"})
        dataset = Dataset(name, version, "dvc", source, profile=json.dumps(counts))
        context = InputTag("mlflow.data.context", "training")
        self.client.log_inputs(self.id, [DatasetInput(dataset, [context])])

    @contextmanager
    def running(self) -> Iterator[None]:
        """Records an error or an interruption on the run."""
        self.client.update_run(self.id, status="RUNNING")
        try:
            yield
        except Exception as error:
            self.log(tags={"error": describe_error(error)})
            self.client.set_terminated(self.id, "FAILED")
            raise
        except BaseException:
            self.client.set_terminated(self.id, "KILLED")
            raise

    def finish(self, result: dict[str, Any] | None = None) -> None:
        """Marks the run as finished. A `result` is stored, and clears an earlier try's error."""
        if result is not None:
            if "error" in self.client.get_run(self.id).data.tags:
                self.client.delete_tag(self.id, "error")
            self.client.set_tag(self.id, _RESULT, json.dumps(result))
        self.client.set_terminated(self.id)
        self.result = result

    def clear_result(self) -> None:
        """Deletes the result, so that the work is done again if it is ever asked for."""
        if self.result is not None and self._active:
            self.client.delete_tag(self.id, _RESULT)


def current_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container may run under a nameless user
        return f"uid {os.getuid()}"


def iso_time(milliseconds: int) -> str:
    """One of MLflow's timestamps, in UTC."""
    return datetime.fromtimestamp(milliseconds / 1000, UTC).isoformat(timespec="seconds")


def tag_text(value: Any) -> str:
    """The value as a tag or a parameter, cut to a length that MLflow accepts."""
    return str(value)[:_LONGEST_VALUE]
