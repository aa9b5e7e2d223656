"""Tunes a method on the `gpu` pool's workers, which share its Optuna study."""

import logging
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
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
from gistmill.tuning.study import Search
from gistmill_flows.data.versions import DatasetVersion, Pointer, ensure_version
from gistmill_flows.runtime.errors import without_credentials
from gistmill_flows.runtime.pools import GPU, deploy, live_workers
from gistmill_flows.training.study import StudySpec, ensure_storage
from gistmill_flows.training.training_data import TrainingData
from gistmill_flows.training.tuning import tune_and_log
from gistmill_flows.workspace import Workspace
from gistmill_registry.judging.leaderboard import LeaderboardLine
from gistmill_registry.store.runs import TrackedRun

log = logging.getLogger("gistmill")

_POLL = 2  # seconds


@flow(persist_result=False, flow_run_name="tune {study}")
@without_credentials()
def tune_method(
    name: str, pointer: Pointer, spec: StudySpec, study: str, run_id: str, is_leader: bool
) -> None:
    """What each worker runs: its share of a study's trials. The leader also logs the model."""
    workspace = Workspace.open()
    dataset = ensure_version(workspace, name, pointer)
    if spec.study_name(dataset) != study:
        raise GistmillError(
            "This worker's gistmill, libraries, encoder or GISTMILL_PRECISION differ from the "
            "retrain's."
        )
    storage = ensure_storage(workspace, shared=True)
    if study not in {each.study_name for each in storage.get_all_studies()}:
        raise GistmillError("This worker has an Optuna storage of its own. Set the team's.")
    dataset.check_out()
    run, data = TrackedRun.get(workspace.ensure_store(), run_id), TrainingData(dataset, spec.drop)
    if is_leader:
        run.finish(vars(tune_and_log(run, spec, data, shared=True)))
        return
    # Checkpoints of its own, since the leader may be training in the same workspace.
    with TemporaryDirectory(prefix="search-", dir=workspace.state) as checkpoints:
        training = replace(spec.training(data), checkpoints=Path(checkpoints))
        Search(spec.plan, training, open_study(storage, study, shared=True)).run(lambda trial: None)


def tune_on_workers(
    run: TrackedRun, spec: StudySpec, dataset: DatasetVersion
) -> LeaderboardLine | None:
    """Has the workers fill the method's run. None if there is no worker, or all of them die."""
    if not (workers := live_workers(GPU)):
        return None
    study = spec.study_name(dataset)
    _cancel(study)  # what an interrupted retrain left running
    open_study(ensure_storage(dataset.workspace), study)
    deployment = deploy(tune_method, "gistmill", GPU)

    def start(is_leader: bool) -> UUID:
        parameters = {"name": dataset.name, "pointer": dataset.read_pointer(), "spec": spec}
        parameters |= {"study": study, "run_id": run.id, "is_leader": is_leader}
        started: Any = run_deployment(deployment, parameters=parameters, tags=[study], timeout=0)
        return started.id

    log.info("Tuning %s on %d of the gpu pool's workers", spec.plan.method, len(workers))
    try:
        leader, deaths = start(is_leader=True), 0
        for _ in range(len(workers) - 1):
            start(is_leader=False)
        while not _wait_for(leader):
            if not live_workers(GPU) or (deaths := deaths + 1) > len(workers):
                return None
            log.warning("A worker died; another takes over its work")
            leader = start(is_leader=True)
    finally:
        _cancel(study)
    result = TrackedRun.get(run.store, run.id).result
    return LeaderboardLine(**result) if result else None


def _wait_for(flow_run: UUID) -> bool:
    """True if the run completed, and False if it or its worker died. One that failed raises."""
    with get_client(sync_client=True) as client:
        while True:
            run = client.read_flow_run(flow_run)
            assert run.state
            if run.state.is_failed():
                raise GistmillError(f"On the worker: {run.state.message}")
            if run.state.is_final() or _worker_is_gone(run, live_workers(GPU)):
                return run.state.is_completed()
            time.sleep(_POLL)


def _worker_is_gone(run: FlowRun, workers: set[str]) -> bool:
    # Prefect leaves a run RUNNING for ever when its worker is killed.
    worker = run.labels.get("prefect.worker.name")
    return worker not in workers if worker else not workers


def _cancel(study: str) -> None:
    unfinished = {"type": {"any_": ["SCHEDULED", "PENDING", "RUNNING"]}}
    wanted = FlowRunFilter.model_validate({"tags": {"all_": [study]}, "state": unfinished})
    workers = live_workers(GPU)
    with get_client(sync_client=True) as client:
        for run in client.read_flow_runs(flow_run_filter=wanted):
            if "prefect.worker.name" in run.labels and _worker_is_gone(run, workers):
                client.set_flow_run_state(run.id, Crashed(message="Its worker died."), force=True)
            else:
                client.set_flow_run_state(run.id, Cancelling(message="The study is over."))
