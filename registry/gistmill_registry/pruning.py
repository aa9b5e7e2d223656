"""Finds the versions and model files that nothing can return to, and deletes them."""

from dataclasses import dataclass

from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

from gistmill_registry.history import History
from gistmill_registry.models import Models
from gistmill_registry.packaging import ARTIFACT
from gistmill_registry.store import Store
from gistmill_registry.tracking import KIND, PARENT, TrackedRun


@dataclass(frozen=True)
class Surplus:
    versions: list[int]
    runs: list[TrackedRun]  # whose model files go; their parameters and scores stay
    needed_datasets: set[str]


def find_surplus(store: Store, name: str, history: History, keep: int = 0) -> Surplus:
    """Aliased versions, former champions and the newest `keep` stay, with their whole retrain."""
    models = Models(store)
    versions = models.versions(name)
    kept = {*models.aliases(name).values(), *history.champions}
    kept |= set(sorted(versions, reverse=True)[:keep])
    staying = [version for number, version in versions.items() if number in kept]
    runs = store.runs(store.experiment(name), {KIND: "method"}, deleted=True)
    parents = {run.info.run_id: run.data.tags[PARENT] for run in runs}
    retrains = {parents.get(version.run_id or "") for version in staying}
    others = [TrackedRun(store, run) for run in runs if run.data.tags[PARENT] not in retrains]
    return Surplus(
        [number for number in versions if number not in kept],
        [run for run in others if store.client.list_artifacts(run.id, ARTIFACT)],
        {version.tags.get("dataset", "") for version in staying},
    )


def delete_surplus(store: Store, name: str, surplus: Surplus) -> None:
    """Files go last, so that whatever is still listed still loads."""
    for number in surplus.versions:
        store.client.delete_model_version(name, str(number))
    for run in surplus.runs:
        run.forget()
        get_artifact_repository(run.artifact_uri, store.uri).delete_artifacts(ARTIFACT)
