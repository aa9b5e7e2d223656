"""The connection to MLflow, and what its searches leave to the caller."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

from mlflow import MlflowClient
from mlflow.entities import Experiment, Run, ViewType
from mlflow.exceptions import MlflowException

from gistmill_registry.local import relocate, sqlite_uri
from gistmill_registry.locks import file_lock

MARK = "gistmill"  # the tag that tells ours from others on a shared server
# Without this tag the UI opens in a view that hides runs.
_KIND = {"mlflow.experimentKind": "custom_model_development"}

Lock = Callable[[str], AbstractContextManager[Any]]


@dataclass(frozen=True)
class Store:
    client: MlflowClient
    uri: str
    artifacts: Path | None  # None where a server decides
    lock: Lock  # by model name; held while its champion or history changes

    @classmethod
    def open(cls, database: Path, artifacts: Path, lock: Lock, server: str | None = None) -> Self:
        """The store at `server`, or else in the given SQLite file."""
        local = sqlite_uri(database)
        if server:
            return cls(MlflowClient(server, server), server, None, lock)
        # Two processes that open a new store at once race on its schema.
        with file_lock(artifacts.with_suffix(".lock"), "another command that is opening MLflow"):
            if not database.exists():
                _create(database, artifacts.with_name("new-mlflow.db"))
            client = MlflowClient(local, local)
            client.search_experiments(max_results=1)
            relocate(database, artifacts)
        return cls(client, local, artifacts, lock)

    def find_experiment(self, name: str) -> Experiment | None:
        found = map(self.client.get_experiment_by_name, (name, f"{name}.{MARK}"))
        return next((experiment for experiment in found if experiment and _ours(experiment)), None)

    def experiment(self, name: str) -> str:
        """The experiment's id. It is made, or brought back from the bin, if need be.

        If the name is another project's, or MLflow's own `Default`, it is NAME.gistmill.
        """
        if experiment := self.find_experiment(name):
            if experiment.lifecycle_stage == "deleted":
                self.client.restore_experiment(experiment.experiment_id)
            return experiment.experiment_id
        if self.client.get_experiment_by_name(name):
            name = f"{name}.{MARK}"
        location = (self.artifacts / name).as_uri() if self.artifacts else None
        return self.client.create_experiment(name, location, {MARK: "true"} | _KIND)

    def find_run(self, run_id: str | None) -> Run | None:
        """None if `mlflow gc` has deleted it for good."""
        try:
            return self.client.get_run(run_id) if run_id else None
        except MlflowException as error:
            if error.error_code == "RESOURCE_DOES_NOT_EXIST":
                return None
            raise

    def runs(
        self, experiment: str | list[str], tags: dict[str, str], deleted: bool = False
    ) -> list[Run]:
        """The runs that have these tags, in one experiment or several, newest first."""
        query = " and ".join(f"tags.`{key}` = '{value}'" for key, value in tags.items())
        view = ViewType.ALL if deleted else ViewType.ACTIVE_ONLY
        return list(all_pages(self.client.search_runs, experiment, query, view))


def _ours(experiment: Experiment) -> bool:
    # Release 0.1.0 set no mark, but tagged a name's experiment with its dataset.
    if any(key.partition(".")[0] == MARK for key in experiment.tags):
        return True
    return (
        experiment.name.endswith((".promotions", ".batches"))
        and _KIND.items() <= experiment.tags.items()
    )


def _create(database: Path, draft: Path) -> None:
    """MLflow can't go on with a schema that was left half made, so it is made elsewhere."""
    for leftover in draft.parent.glob(f"{draft.name}*"):
        leftover.unlink()
    draft = draft.with_name(f"{draft.name}.{uuid4().hex}")  # MLflow keeps an engine for each URI
    MlflowClient(sqlite_uri(draft), sqlite_uri(draft)).search_experiments(max_results=1)
    draft.chmod(0o600)
    draft.replace(database)


def all_pages(search: Callable[..., Any], *arguments: Any) -> Iterator[Any]:
    page = search(*arguments)
    yield from page
    while page.token:
        page = search(*arguments, page_token=page.token)
        yield from page
