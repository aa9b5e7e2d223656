"""Copies a model to another MLflow, with its runs, version numbers, aliases and history."""

import re
from tempfile import TemporaryDirectory

from mlflow.entities import Param, Run

from gistmill.errors import GistmillError
from gistmill_registry.champion.history import MODEL_CREATED
from gistmill_registry.champion.moves import reconcile_history
from gistmill_registry.store.artifacts import local_path
from gistmill_registry.store.connection import BATCHES, PROMOTIONS, Store
from gistmill_registry.store.runs import PARENT, TrackedRun, iso_time
from gistmill_registry.versions.models import Models
from gistmill_registry.versions.registering import add_version
from gistmill_registry.versions.tags import CREATED

# Tags of a copy, by which an interrupted migration goes on where it stopped.
_ORIGIN = "gistmill.copied_from"
_COMPLETE = "gistmill.copied"
_RUN_ID = re.compile(r"\b[0-9a-f]{32}\b")


def copy_model(source: Store, target: Store, name: str) -> None:
    """Copies the model `name`. After an interruption, calling it again goes on from there."""
    history = reconcile_history(source, name)
    model, models = history.model, Models(target)
    origin = str(model.creation_timestamp)
    with target.lock(name):
        if not models.check_ours(name):
            target.client.create_registered_model(name, model.tags | {_ORIGIN: origin})
        copy = models.get(name)
        if copy.tags.get(_ORIGIN) != origin:
            raise GistmillError(f"The server has another model named {name}, so ours stays here.")
        if _COMPLETE in copy.tags:
            return
        new_ids: dict[str, str] = {}  # each run's id in `target`, by its id in `source`
        if retrains := Models(source).find_experiment(name):
            for key, value in retrains.tags.items():
                target.client.set_experiment_tag(target.ensure_experiment(name), key, value)
            runs = source.runs(retrains.experiment_id, {}, deleted=True)
            _copy_runs(source, runs, target, name, new_ids, {})
        if batches := source.find_experiment(name + BATCHES):
            runs = source.runs(batches.experiment_id, {}, deleted=True)
            _copy_runs(source, runs, target, name + BATCHES, new_ids, {})
        _copy_versions(source, target, name, new_ids)
        owner = {MODEL_CREATED: str(copy.creation_timestamp)}
        _copy_runs(source, history.runs, target, name + PROMOTIONS, new_ids, owner)
        for alias, number in Models(source).aliases(name).items():
            models.set_alias(name, alias, number)
        target.client.set_registered_model_tag(name, _COMPLETE, "true")


def _copy_runs(
    source: Store,
    runs: list[Run],
    target: Store,
    experiment_name: str,
    new_ids: dict[str, str],
    new_tags: dict[str, str],
) -> None:
    """Adds each run's id to `new_ids`. A complete copy from an earlier attempt is kept."""
    if not runs:
        return
    experiment = target.ensure_experiment(experiment_name)
    copies = {run.data.tags.get(_ORIGIN): run for run in target.runs(experiment, {}, deleted=True)}
    # Parents come first, so that a child's tag can name its parent's copy.
    for run in sorted(runs, key=lambda run: (PARENT in run.data.tags, run.info.start_time)):
        old = run.info.run_id
        copy = copies.get(old) or target.client.create_run(
            experiment, run.info.start_time, {_ORIGIN: old}, run.info.run_name
        )
        new_ids[old] = copy.info.run_id
        if _COMPLETE not in copy.data.tags:
            tags = _with_new_ids(run.data.tags, new_ids) | new_tags
            _copy_contents(source, run, TrackedRun(target, copy), tags)


def _copy_contents(source: Store, run: Run, copy: TrackedRun, tags: dict[str, str]) -> None:
    old, client = run.info.run_id, copy.client
    metrics = [m for key in run.data.metrics for m in source.client.get_metric_history(old, key)]
    client.log_batch(copy.id, metrics, [Param(*item) for item in run.data.params.items()])
    if run.inputs and run.inputs.dataset_inputs:
        client.log_inputs(copy.id, run.inputs.dataset_inputs)
    if source.client.list_artifacts(old):
        with TemporaryDirectory(prefix="gistmill-") as scratch:
            client.log_artifacts(copy.id, source.client.download_artifacts(old, "", scratch))
    client.set_terminated(copy.id, run.info.status, run.info.end_time)
    copy.log(tags=tags | {_COMPLETE: "true"})


def _copy_versions(source: Store, target: Store, name: str, new_ids: dict[str, str]) -> None:
    """MLflow numbers versions itself, so a pruned one gets a stand-in that is then deleted."""
    originals = Models(source).versions(name)
    last = max(Models(target).versions(name), default=0)
    for number in range(last + 1, max(originals, default=0) + 1):
        nearest = min(later for later in originals if later >= number)
        version = originals[nearest]
        created = {CREATED: iso_time(version.creation_timestamp)}
        tags = created | _with_new_ids(version.tags, new_ids)
        with local_path(source, Models(source).files_uri(name, nearest)) as folder:
            run_id = new_ids.get(version.run_id or "", version.run_id)
            add_version(target, name, folder, run_id, tags, version.description)
    for number in Models(target).versions(name).keys() - originals.keys():
        target.client.delete_model_version(name, str(number))


def _with_new_ids(tags: dict[str, str], new_ids: dict[str, str]) -> dict[str, str]:
    return {k: _RUN_ID.sub(lambda old: new_ids.get(old[0], old[0]), v) for k, v in tags.items()}
