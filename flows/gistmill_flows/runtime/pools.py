"""Prefect's work pools, and the deployments that send a flow to one.

No deployment names a folder: a worker runs each in its own workspace.
"""

from contextlib import suppress
from typing import Any

from prefect import Flow
from prefect.client.orchestration import get_client
from prefect.client.schemas.actions import DeploymentScheduleCreate, WorkPoolCreate
from prefect.client.schemas.objects import WorkerStatus
from prefect.client.schemas.schedules import CronSchedule, IntervalSchedule
from prefect.exceptions import ObjectAlreadyExists, ObjectNotFound
from prefect.workers.process import ProcessWorker

CPU, GPU = "cpu", "gpu"

Schedule = CronSchedule | IntervalSchedule


def ensure_pool(name: str) -> None:
    template = ProcessWorker.get_default_base_job_template()
    with get_client(sync_client=True) as client, suppress(ObjectAlreadyExists):
        client.create_work_pool(
            WorkPoolCreate(name=name, type="process", base_job_template=template)
        )


def live_workers(pool: str) -> set[str]:
    """The names of the workers that still send heartbeats."""
    with get_client(sync_client=True) as client:
        try:
            client.read_work_pool(pool)
        except ObjectNotFound:
            return set()
        workers = client.read_workers_for_work_pool(pool)
    return {worker.name for worker in workers if worker.status == WorkerStatus.ONLINE}


def deploy(
    flow: Flow[..., Any],
    name: str,
    pool: str,
    parameters: dict[str, Any] | None = None,
    schedule: Schedule | None = None,
) -> str:
    """Makes or replaces a deployment, and returns its full name."""
    ensure_pool(pool)
    with get_client(sync_client=True) as client:
        client.create_deployment(
            client.create_flow(flow),
            name,
            entrypoint=f"{flow.fn.__module__}.{flow.fn.__name__}",
            work_pool_name=pool,
            # With its default command, Prefect detaches a run, which then outlives a killed worker.
            job_variables={"command": "python3 -m prefect.engine"},
            parameters=parameters,
            parameter_openapi_schema=flow.parameters.model_dump_for_openapi(),
            enforce_parameter_schema=True,
            schedules=[DeploymentScheduleCreate(schedule=schedule)] if schedule else [],
            description=flow.description,
            tags=["gistmill"],
        )
    return f"{flow.name}/{name}"
