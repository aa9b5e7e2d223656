"""A name's deployments in Prefect: `retrain/NAME`, and `watch/NAME` for new data."""

from contextlib import suppress
from datetime import timedelta

from prefect.client.orchestration import get_client
from prefect.client.schemas.schedules import CronSchedule, IntervalSchedule
from prefect.exceptions import ObjectNotFound
from pydantic import ValidationError

from gistmill.errors import GistmillError

# The flows are imported late, so that removing a schedule doesn't wait for MLflow and Optuna.


def schedule(name: str, cron: str | None, timezone: str, watch_every: int | None) -> list[str]:
    """Replaces the name's deployments: a retrain, and a watch on its corpus if that is wanted.

    `watch_every` is in seconds. Returns the deployments' full names.
    """
    from gistmill_flows.runtime.pools import CPU, deploy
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
    _delete(f"{watch.name}/{name}")
    return made


def unschedule(name: str) -> list[str]:
    """Deletes the name's deployments, and returns the full names of those that there were."""
    return [full for flow in ("retrain", "watch") if _delete(full := f"{flow}/{name}")]


def queue_retrain(name: str) -> str | None:
    """Queues a run of the name's deployment, if it has one, and returns the run's id."""
    with get_client(sync_client=True) as client, suppress(ObjectNotFound):
        deployment = client.read_deployment_by_name(f"retrain/{name}")
        return str(client.create_flow_run_from_deployment(deployment.id).id)
    return None


def _delete(deployment: str) -> bool:
    with get_client(sync_client=True) as client, suppress(ObjectNotFound):
        client.delete_deployment(client.read_deployment_by_name(deployment).id)
        return True
    return False
