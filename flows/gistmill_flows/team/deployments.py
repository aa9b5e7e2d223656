"""Prefect's work pools and deployments.

No deployment names a folder: a worker runs each in its own workspace.
"""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from prefect import Flow
from prefect.client.orchestration import get_client
from prefect.client.schemas.actions import DeploymentScheduleCreate, WorkPoolCreate
from prefect.client.schemas.objects import WorkerStatus
from prefect.client.schemas.schedules import CronSchedule, IntervalSchedule
from prefect.exceptions import ObjectAlreadyExists, ObjectNotFound
from prefect.workers.process import ProcessWorker
from pydantic import ValidationError

from gistmill.errors import GistmillError

CPU, GPU = "cpu", "gpu"

Schedule = CronSchedule | IntervalSchedule


def make_pool(name: str) -> None:
    template = ProcessWorker.get_default_base_job_template()
    with get_client(sync_client=True) as client, suppress(ObjectAlreadyExists):
        client.create_work_pool(
            WorkPoolCreate(name=name, type="process", base_job_template=template)
        )


def live_workers(pool: str) -> set[str]:
    """The names of the workers whose heartbeat the server still hears."""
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
    make_pool(pool)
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


def schedule(name: str, cron: str | None, timezone: str, watch_every: int | None) -> list[str]:
    """Replaces the name's deployments: a retrain, and a watch on its corpus if that is wanted."""
    from gistmill_flows.team.watch import watch
    from gistmill_flows.training.flow import retrain

    try:
        times = CronSchedule(cron=cron, timezone=timezone) if cron else None
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ").rstrip(".")
        raise GistmillError(f"{cause}. An example: --cron '0 3 * * *' --timezone UTC") from error
    made = [deploy(retrain, name, CPU, {"name": name}, times)]
    if watch_every:
        every = IntervalSchedule(interval=timedelta(seconds=watch_every))
        return [*made, deploy(watch, name, CPU, {"name": name}, every)]
    _remove(f"{watch.name}/{name}")
    return made


def unschedule(name: str) -> list[str]:
    return [full for flow in ("retrain", "watch") if _remove(full := f"{flow}/{name}")]


def start_retrain(name: str) -> str | None:
    """Queues a run of the name's deployment, if it has one, and returns the run's id."""
    with get_client(sync_client=True) as client, suppress(ObjectNotFound):
        deployment = client.read_deployment_by_name(f"retrain/{name}")
        return str(client.create_flow_run_from_deployment(deployment.id).id)
    return None


def _remove(deployment: str) -> bool:
    with get_client(sync_client=True) as client, suppress(ObjectNotFound):
        client.delete_deployment(client.read_deployment_by_name(deployment).id)
        return True
    return False
