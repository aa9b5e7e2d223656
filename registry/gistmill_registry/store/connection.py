"""A client of MLflow, with the look-ups of experiments and runs that the rest shares."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from mlflow import MlflowClient
from mlflow.entities import Experiment, Run, ViewType
from mlflow.exceptions import MlflowException

from gistmill_registry.store.local import sqlite_uri

OUR_TAG = "gistmill"  # tells our experiments and models from others on a shared server
# Besides NAME, for its retrains, a model has an experiment of NAME plus each of these.
PROMOTIONS, BATCHES = ".promotions", ".batches"
# Without this tag the UI opens in a view that hides runs.
_SHOW_RUNS = {"mlflow.experimentKind": "custom_model_development"}

Lock = Callable[[str], AbstractContextManager[Any]]


@dataclass(frozen=True)
class Store:
    """One MLflow, for both tracking and the registry: a server, or a SQLite file."""

    client: MlflowClient
    uri: str
    artifacts: Path | None  # None where a server decides
    lock: Lock  # by model name; held while its champion or history changes

    @classmethod
    def on_server(cls, uri: str, lock: Lock) -> Self:
        return cls(MlflowClient(uri, uri), uri, None, lock)

    @classmethod
    def in_file(cls, database: Path, artifacts: Path, lock: Lock) -> Self:
        """The store in a SQLite file that `prepare_database` has made ready."""
        uri = sqlite_uri(database)
        return cls(MlflowClient(uri, uri), uri, artifacts, lock)

    def find_experiment(self, name: str) -> Experiment | None:
        """Our experiment of this name, even if it is deleted. Another project's doesn't count."""
        found = map(self.client.get_experiment_by_name, (name, f"{name}.{OUR_TAG}"))
        return next((each for each in found if each and _is_ours(each)), None)

    def ensure_experiment(self, name: str) -> str:
        """The experiment's id. It is created if it is missing, and restored if it was deleted.

        If the name is another project's, or MLflow's own `Default`, it is NAME.gistmill.
        """
        if experiment := self.find_experiment(name):
            if experiment.lifecycle_stage == "deleted":
                self.client.restore_experiment(experiment.experiment_id)
            return experiment.experiment_id
        if self.client.get_experiment_by_name(name):
            name = f"{name}.{OUR_TAG}"
        location = (self.artifacts / name).as_uri() if self.artifacts else None
        return self.client.create_experiment(name, location, {OUR_TAG: "true"} | _SHOW_RUNS)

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
        """The runs that have these tags, newest first.

        Args:
            experiment: The id of one experiment, or of several.
            tags: Each name with the value that it must have.
            deleted: Whether to include deleted runs.
        """
        query = " and ".join(f"tags.`{key}` = '{value}'" for key, value in tags.items())
        view = ViewType.ALL if deleted else ViewType.ACTIVE_ONLY
        return list(all_pages(self.client.search_runs, experiment, query, view))


def _is_ours(experiment: Experiment) -> bool:
    # Release 0.1.0 didn't set OUR_TAG, but tagged a name's experiment with `gistmill.dataset`.
    if any(key.partition(".")[0] == OUR_TAG for key in experiment.tags):
        return True
    has_our_suffix = experiment.name.endswith((PROMOTIONS, BATCHES))
    return has_our_suffix and _SHOW_RUNS.items() <= experiment.tags.items()


def all_pages(search: Callable[..., Any], *arguments: Any) -> Iterator[Any]:
    """Every result of one of MLflow's paged searches."""
    page = search(*arguments)
    yield from page
    while page.token:
        page = search(*arguments, page_token=page.token)
        yield from page
