"""Finds the versions and model files that nothing can return to, and deletes them."""

from dataclasses import dataclass

from mlflow.entities import LoggedModel
from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

from gistmill.errors import GistmillError
from gistmill_registry.history import History
from gistmill_registry.models import Models
from gistmill_registry.packaging import ARTIFACT
from gistmill_registry.store import Store, all_pages
from gistmill_registry.tracking import KIND, PARENT, TrackedRun
from gistmill_registry.version_files import delete_files, unused_files


@dataclass(frozen=True)
class Surplus:
    versions: list[int]
    runs: list[TrackedRun]  # whose model files go; their parameters and scores stay
    copies: list[LoggedModel]  # the versions' own files
    needed_datasets: set[str]


def find_surplus(store: Store, name: str, history: History, keep: int = 0) -> Surplus:
    """Aliased versions, former champions and the newest `keep` stay, with their whole retrain."""
    models = Models(store)
    if history.champion and (damage := models.damage(name, history.champion)):
        raise GistmillError(f"{damage} Nothing is pruned until another version replaces it.")
    versions = models.versions(name)
    kept = {*models.aliases(name).values(), *history.champions}
    kept |= set(sorted(versions, reverse=True)[:keep])
    doomed = [number for number in versions if number not in kept]
    # After a rename or a copy in MLflow, another model's versions may use this one's files.
    staying = [
        version
        for version in all_pages(store.client.search_model_versions)
        if version.name != name or int(version.version) in kept
    ]
    # A renamed model leaves its old runs alone: a retrain of the old name may be using them.
    own = store.find_experiment(name)
    runs = store.runs(own.experiment_id, {KIND: "method"}, deleted=True) if own else []
    parents = {run.info.run_id: run.data.tags[PARENT] for run in runs}
    retrains = {parents.get(version.run_id or "") for version in staying}
    others = [TrackedRun(store, run) for run in runs if run.data.tags[PARENT] not in retrains]
    return Surplus(
        doomed,
        [run for run in others if store.client.list_artifacts(run.id, ARTIFACT)],
        unused_files(store, models.experiment(name), staying),
        {version.tags.get("dataset", "") for version in staying},
    )


def delete_surplus(store: Store, name: str, surplus: Surplus) -> None:
    """Files go last, so that whatever is still listed still loads."""
    for number in surplus.versions:
        store.client.delete_model_version(name, str(number))
    for copy in surplus.copies:
        delete_files(store, copy)
    for run in surplus.runs:
        run.forget()
        get_artifact_repository(run.artifact_uri, store.uri).delete_artifacts(ARTIFACT)
