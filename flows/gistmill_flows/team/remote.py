"""Tunes a method on the `gpu` pool's workers, which share its Optuna study."""

import logging
import time
from typing import Any
from uuid import UUID

from prefect import flow
from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import FlowRun
from prefect.deployments import run_deployment
from prefect.states import Cancelling, Crashed

from gistmill.errors import GistmillError
from gistmill.tuning.slots import open_study
from gistmill_flows.data.versions import adopt
from gistmill_flows.faults import without_credentials
from gistmill_flows.team.deployments import GPU, deploy, live_workers
from gistmill_flows.training.material import Material
from gistmill_flows.training.train import Recipe, search, study_storage, train_method
from gistmill_flows.workspace import Workspace
from gistmill_registry.tracking import TrackedRun

log = logging.getLogger("gistmill")

_POLL = 2  # seconds


@flow(persist_result=False, flow_run_name="tune {study}")
@without_credentials()
def tune_method(
    name: str, pointer: dict[str, Any], recipe: Recipe, study: str, run_id: str, leads: bool
) -> None:
    """One worker's share of a study. The one that leads also logs the model."""
    workspace = Workspace.open()
    dataset = adopt(workspace, name, pointer)
    if recipe.study_name(dataset) != study:
        raise GistmillError(
            "This worker's gistmill, encoder or GISTMILL_PRECISION differs from the retrain's."
        )
    storage = study_storage(workspace, shared=True)
    if study not in {each.study_name for each in storage.get_all_studies()}:
        raise GistmillError("This worker has an Optuna storage of its own. Set the team's.")
    dataset.check_out()
    run, material = TrackedRun.get(workspace.store(), run_id), Material(dataset)
    if leads:
        run.finish(train_method(run, recipe, material, shared=True))
    else:
        search(recipe, material)


def train_on_workers(run: TrackedRun, recipe: Recipe, material: Material) -> dict[str, Any] | None:
    """The method's line of the leaderboard, or None if no worker is alive, or stays so."""
    dataset = material.dataset
    if not (workers := live_workers(GPU)):
        return None
    study = recipe.study_name(dataset)
    _cancel(study)  # what an interrupted retrain left running
    open_study(study_storage(dataset.workspace), study)
    deployment = deploy(tune_method, "gistmill", GPU)

    def start(leads: bool) -> UUID:
        parameters = {"name": dataset.name, "pointer": dataset.read_pointer(), "recipe": recipe}
        parameters |= {"study": study, "run_id": run.id, "leads": leads}
        started: Any = run_deployment(deployment, parameters=parameters, tags=[study], timeout=0)
        return started.id

    log.info("Tuning %s on %d of the gpu pool's workers", recipe.plan.method, len(workers))
    try:
        leader, deaths = start(True), 0
        for _ in range(len(workers) - 1):
            start(False)
        while not _finished(leader):
            if not live_workers(GPU) or (deaths := deaths + 1) > len(workers):
                return None
            log.warning("A worker died; another takes over its work")
            leader = start(True)
    finally:
        _cancel(study)
    return TrackedRun.get(run.store, run.id).result


def _finished(flow_run: UUID) -> bool:
    """Waits for a run. False if it, or its worker, died; a run that failed raises."""
    with get_client(sync_client=True) as client:
        while True:
            run = client.read_flow_run(flow_run)
            assert run.state
            if run.state.is_failed():
                raise GistmillError(f"On the worker: {run.state.message}")
            if run.state.is_final() or _abandoned(run, live_workers(GPU)):
                return run.state.is_completed()
            time.sleep(_POLL)


def _abandoned(run: FlowRun, workers: set[str]) -> bool:
    # Prefect leaves a run RUNNING for ever when its worker is killed.
    worker = run.labels.get("prefect.worker.name")
    return worker not in workers if worker else not workers


def _cancel(study: str) -> None:
    unfinished = {"type": {"any_": ["SCHEDULED", "PENDING", "RUNNING"]}}
    wanted = FlowRunFilter.model_validate({"tags": {"all_": [study]}, "state": unfinished})
    workers = live_workers(GPU)
    with get_client(sync_client=True) as client:
        for run in client.read_flow_runs(flow_run_filter=wanted):
            if "prefect.worker.name" in run.labels and _abandoned(run, workers):
                client.set_flow_run_state(run.id, Crashed(message="Its worker died."), force=True)
            else:
                client.set_flow_run_state(run.id, Cancelling(message="The study is over."))
