"""Finds the versions and model files that no alias or rollback needs, and deletes them."""

from dataclasses import dataclass

from mlflow.entities import LoggedModel

from gistmill.errors import GistmillError
from gistmill_registry.champion.history import History
from gistmill_registry.store.artifacts import delete_artifact
from gistmill_registry.store.connection import Store, all_pages
from gistmill_registry.store.runs import KIND, PARENT, TrackedRun
from gistmill_registry.versions.files import delete_files, unused_files
from gistmill_registry.versions.loading import load_error
from gistmill_registry.versions.models import Models
from gistmill_registry.versions.packaging import MODEL_FOLDER


@dataclass(frozen=True)
class PruningPlan:
    """What can be deleted of one model."""

    name: str
    versions: list[int]
    runs: list[TrackedRun]  # whose model files go; their parameters and scores stay
    version_files: list[LoggedModel]
    needed_datasets: set[str]  # by the versions that stay


def plan_pruning(store: Store, history: History, keep: int = 0) -> PruningPlan:
    """What can be deleted of the model of this `history`. It deletes nothing.

    Aliased versions, former champions and the newest `keep` stay, with their whole retrain.
    """
    models, name = Models(store), history.model.name
    if history.champion and (error := load_error(store, name, history.champion)):
        raise GistmillError(f"{error} Nothing is pruned until another version replaces it.")
    versions = models.versions(name)
    kept = {*models.aliases(name).values(), *history.all_champions}
    kept |= set(sorted(versions, reverse=True)[:keep])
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
    kept_retrains = {parents.get(version.run_id or "") for version in staying}
    others = [TrackedRun(store, run) for run in runs if run.data.tags[PARENT] not in kept_retrains]
    experiment = models.find_experiment(name)
    return PruningPlan(
        name=name,
        versions=[number for number in versions if number not in kept],
        runs=[run for run in others if store.client.list_artifacts(run.id, MODEL_FOLDER)],
        version_files=unused_files(store, experiment.experiment_id, staying) if experiment else [],
        needed_datasets={version.tags.get("dataset", "") for version in staying},
    )


def apply_pruning(store: Store, plan: PruningPlan) -> None:
    """Deletes what the plan lists. Files go last, so that every version that is left loads."""
    for number in plan.versions:
        store.client.delete_model_version(plan.name, str(number))
    for files in plan.version_files:
        delete_files(store, files)
    for run in plan.runs:
        run.clear_result()
        delete_artifact(store, run.artifact_uri, MODEL_FOLDER)
