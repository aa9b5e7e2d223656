"""Copies a model to another MLflow, with its runs, version numbers, aliases and history."""

import re
from tempfile import TemporaryDirectory

from mlflow.entities import Param, Run

from gistmill.errors import GistmillError
from gistmill_registry.history import MODEL_CREATED, read_history, recorded_moves
from gistmill_registry.models import CREATED, Models, timestamp
from gistmill_registry.packaging import fetched
from gistmill_registry.store import Store
from gistmill_registry.tracking import PARENT, TrackedRun

_ORIGIN = "gistmill.copied_from"
_WHOLE = "gistmill.copied"
_RUN_ID = re.compile(r"\b[0-9a-f]{32}\b")


def copy_model(source: Store, target: Store, name: str) -> None:
    read_history(source, name)  # settles any move that was cut short
    model, models = Models(source).get(name), Models(target)
    origin = str(model.creation_timestamp)
    with target.lock(name):
        if not models.check_ours(name):
            target.client.create_registered_model(name, model.tags | {_ORIGIN: origin})
        copy = models.get(name)
        if copy.tags.get(_ORIGIN) != origin:
            raise GistmillError(f"The server has another model named {name}, so ours stays here.")
        if _WHOLE in copy.tags:
            return
        ids: dict[str, str] = {}
        trained = source.client.get_experiment(Models(source).experiment(name))
        for key, value in trained.tags.items():
            target.client.set_experiment_tag(target.experiment(name), key, value)
        batches = source.find_experiment(f"{name}.batches")
        for original, copy_name in ((trained, name), (batches, f"{name}.batches")):
            runs = source.runs(original.experiment_id, {}, deleted=True) if original else []
            _copy_runs(source, runs, target, copy_name, ids, {})
        _copy_versions(source, target, name, ids)
        stamp = {MODEL_CREATED: str(copy.creation_timestamp)}
        _copy_runs(source, recorded_moves(source, model), target, f"{name}.promotions", ids, stamp)
        for alias, number in Models(source).aliases(name).items():
            models.set_alias(name, alias, number)
        target.client.set_registered_model_tag(name, _WHOLE, "true")


def _copy_runs(
    source: Store,
    runs: list[Run],
    target: Store,
    experiment_name: str,
    ids: dict[str, str],
    new_tags: dict[str, str],
) -> None:
    """Fills `ids` with each run's new id. A run that was copied whole before is kept."""
    if not runs:
        return
    experiment = target.experiment(experiment_name)
    there = {run.data.tags.get(_ORIGIN): run for run in target.runs(experiment, {}, deleted=True)}
    for run in sorted(runs, key=lambda run: (PARENT in run.data.tags, run.info.start_time)):
        old = run.info.run_id
        copy = there.get(old) or target.client.create_run(
            experiment, run.info.start_time, {_ORIGIN: old}, run.info.run_name
        )
        ids[old] = copy.info.run_id
        if _WHOLE not in copy.data.tags:
            _fill(source, run, TrackedRun(target, copy), _renumbered(run.data.tags, ids) | new_tags)


def _fill(source: Store, run: Run, copy: TrackedRun, tags: dict[str, str]) -> None:
    old, client = run.info.run_id, copy.client
    metrics = [m for key in run.data.metrics for m in source.client.get_metric_history(old, key)]
    client.log_batch(copy.id, metrics, [Param(*item) for item in run.data.params.items()])
    if run.inputs and run.inputs.dataset_inputs:
        client.log_inputs(copy.id, run.inputs.dataset_inputs)
    if source.client.list_artifacts(old):
        with TemporaryDirectory(prefix="gistmill-") as scratch:
            client.log_artifacts(copy.id, source.client.download_artifacts(old, "", scratch))
    client.set_terminated(copy.id, run.info.status, run.info.end_time)
    copy.log(tags=tags | {_WHOLE: "true"})


def _copy_versions(source: Store, target: Store, name: str, ids: dict[str, str]) -> None:
    """MLflow numbers versions itself, so a pruned one is made and deleted again."""
    originals, client = Models(source).versions(name), target.client
    last = max(Models(target).versions(name), default=0)
    for number in range(last + 1, max(originals, default=0) + 1):
        like = min(later for later in originals if later >= number)
        version = originals[like]
        tags = {CREATED: timestamp(version.creation_timestamp)} | _renumbered(version.tags, ids)
        with fetched(source, Models(source).files(name, like)) as folder:
            run_id = ids.get(version.run_id or "", version.run_id)
            Models(target).add_version(name, folder, run_id, tags, version.description)
    for number in Models(target).versions(name).keys() - originals.keys():
        client.delete_model_version(name, str(number))


def _renumbered(tags: dict[str, str], ids: dict[str, str]) -> dict[str, str]:
    return {k: _RUN_ID.sub(lambda old: ids.get(old[0], old[0]), v) for k, v in tags.items()}
