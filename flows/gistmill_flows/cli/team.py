"""`ui`, `schedule`, `worker` and `migrate`."""

from typing import Annotated

from typer import Argument, Option

from gistmill.errors import GistmillError, unknown
from gistmill_flows.cli import options as o
from gistmill_flows.cli.output import print_json, say

Port = Annotated[int, Option(help="0 takes any free port.")]


def ui(
    mlflow_port: Port = 5000,
    prefect_port: Port = 4200,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Serve the MLflow and Prefect UIs on this workspace."""
    from gistmill_flows.team.servers import wait_until_stopped
    from gistmill_flows.team.ui import start_uis
    from gistmill_flows.workspace import Workspace

    with start_uis(Workspace.open(workspace), mlflow_port, prefect_port) as (links, servers):
        if as_json:
            print_json(links)
        else:
            say("\n".join(f"{name}: {link}" for name, link in links.items()))
        wait_until_stopped(servers)


def schedule(
    name: Annotated[str | None, Argument(help="The model. By default the only one.")] = None,
    cron: Annotated[str | None, Option(help="When to retrain, such as '0 3 * * *'.")] = None,
    timezone: Annotated[str, Option(help="The cron's, such as Asia/Ho_Chi_Minh.")] = "UTC",
    on_change: Annotated[bool, Option("--on-change", help="Retrain on new data.")] = False,
    every: Annotated[int, Option(min=5, help="Seconds between checks for new data.")] = 300,
    remove: Annotated[bool, Option("--remove", help="Delete the name's deployments.")] = False,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Retrain on a schedule, on new data, or from Prefect's UI."""
    from gistmill_flows.cli.launch import connected
    from gistmill_flows.workspace import Workspace

    place = Workspace.open(workspace)
    names = list(place.settings().datasets)
    if name is None and len(names) != 1:
        raise GistmillError(f"Say which to schedule: {', '.join(names) or 'retrain one first'}.")
    if (name := name or names[0]) not in names and not remove:
        raise unknown("dataset", name, names)
    with connected(place):
        from gistmill_flows.team import schedules

        if remove:
            changed = schedules.unschedule(name)
        else:
            changed = schedules.schedule(name, cron, timezone, every if on_change else None)
    if as_json:
        print_json({"name": name, "removed" if remove else "deployments": changed})
    elif remove:
        say(f"Removed: {', '.join(changed) or 'nothing'}.")
    else:
        say(f"Made {' and '.join(changed)}. Runs start while this is running: gistmill worker")


def worker(
    gpu: Annotated[bool, Option("--gpu", help="Tune neural methods for other machines.")] = False,
    limit: Annotated[int, Option(min=1, help="Runs at a time.")] = 1,
    prefect_port: Port = 4200,
    workspace: o.WorkspacePath = None,
) -> None:
    """Run scheduled retrains, or lend a GPU to others."""
    from gistmill_flows.team.servers import wait_until_stopped
    from gistmill_flows.team.worker import serve_pool
    from gistmill_flows.workspace import Workspace

    place = Workspace.locate(workspace) if gpu else Workspace.open(workspace)
    with serve_pool(place, gpu, limit, prefect_port) as servers:
        wait_until_stopped(servers)


def migrate(workspace: o.WorkspacePath = None, as_json: o.Json = False) -> None:
    """Copy the models, history, data and labels to a team's servers."""
    from gistmill_flows.team import migration
    from gistmill_flows.workspace import Workspace

    copied = migration.migrate(Workspace.open(workspace))
    if as_json:
        return print_json(vars(copied))
    models = ", ".join(copied.models) or "no model"
    labels = f" They have the labels of {', '.join(copied.labels)}." if copied.labels else ""
    return say(f"The servers have {models}, and {len(copied.datasets)} dataset versions.{labels}")
