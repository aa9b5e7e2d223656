"""`ui`."""

import time
from contextlib import suppress
from typing import Annotated

from typer import Option

from gistmill_flows.cli import options as o
from gistmill_flows.cli.output import print_json, say


def ui(
    mlflow_port: Annotated[int, Option(help="0 takes any free port.")] = 5000,
    prefect_port: Annotated[int, Option(help="0 takes any free port.")] = 4200,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Serve the MLflow and Prefect UIs on this workspace."""
    from gistmill_flows.ui import check_running, user_interfaces
    from gistmill_flows.workspace import Workspace

    with user_interfaces(Workspace.open(workspace), mlflow_port, prefect_port) as (links, servers):
        if as_json:
            print_json(links)
        else:
            say("\n".join(f"{name.capitalize() + ':':8}{link}" for name, link in links.items()))
        with suppress(KeyboardInterrupt):
            while servers:
                check_running(servers)
                time.sleep(0.5)
