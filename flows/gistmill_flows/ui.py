"""The MLflow and Prefect UIs on one workspace, on loopback."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from filelock import FileLock, Timeout

from gistmill.errors import GistmillError
from gistmill_flows.prefect_server import configured_api, listen, serve
from gistmill_flows.processes import tethered
from gistmill_flows.workspace import Workspace
from gistmill_registry.credentials import redacted
from gistmill_registry.models import Models
from gistmill_registry.store import Store
from gistmill_registry.tracking import KIND

_START_WITHIN = 180  # seconds


class Server(NamedTuple):
    process: "subprocess.Popen[Any]"
    health: str  # a URL that answers once it is up
    log: Path | str


@contextmanager
def full_prefect(workspace: Workspace, port: int) -> Iterator[tuple[str, list[Server]]]:
    """The workspace's Prefect server, with its UI and schedules.

    `ui` and `worker` each run their own on the one database, so either can stop alone. The second
    to start finds the port taken by the first, and takes any free one.
    """
    home = workspace.state / "prefect"
    with ExitStack() as stack:
        try:
            stack.enter_context(
                FileLock(workspace.state / "locks" / f"port-{port}.lock", timeout=0)
            )
        except Timeout:
            port = 0
        address, process = stack.enter_context(serve(home, port, full=True))
        yield address, [Server(process, f"{address}/api/health", home / "server.log")]


@contextmanager
def user_interfaces(
    workspace: Workspace, mlflow_port: int, prefect_port: int
) -> Iterator[tuple[dict[str, str], list[Server]]]:
    """Yields each UI's address once it answers. A team's own servers are linked, not started."""
    servers: list[Server] = []
    with ExitStack() as stack:
        if api := configured_api():
            prefect = redacted(api).removesuffix("/").removesuffix("/api")
        else:
            prefect, servers = stack.enter_context(full_prefect(workspace, prefect_port))
        store = workspace.store()
        if store.uri.startswith("http"):
            mlflow = redacted(store.uri).removesuffix("/")
        else:
            mlflow, server = stack.enter_context(_mlflow(workspace, store.uri, mlflow_port))
            servers.append(server)
        for server in servers:
            wait_until_up(server)
        yield {**_mlflow_links(mlflow, store), "flows": f"{prefect}/runs"}, servers


def _mlflow_links(address: str, store: Store) -> dict[str, str]:
    """Without `workflowType` the UI hides runs, and without a filter trials crowd out the rest."""

    def link(page: str, **query: str) -> str:
        query = {"workflowType": "machine_learning", **query}
        return f"{address}/#/{page}?{urlencode(query, quote_via=quote, safe='.,')}"

    links = {}
    for name in Models(store).names():
        runs = f"experiments/{store.experiment(name)}/runs"
        for label, test, metric in (("runs", "!=", "validation"), ("trials", "=", "tuning")):
            column = f"metrics.`{metric}_objective`"
            order = {"orderByKey": column, "orderByAsc": "false"} if label == "trials" else {}
            links[f"{name} {label}"] = link(
                runs, searchFilter=f"tags.`{KIND}` {test} 'trial'", **order
            )
    return links | {"models": link("models")}


@contextmanager
def _mlflow(workspace: Workspace, uri: str, port: int) -> Iterator[tuple[str, Server]]:
    with listen(port) as probe:
        port = probe.getsockname()[1]
    address, log = f"http://127.0.0.1:{port}", workspace.state / "mlflow-server.log"
    arguments = ["server", "--host", "127.0.0.1", "--port", str(port), "--workers", "1"]
    arguments += ["--allowed-hosts", f"127.0.0.1:{port},localhost:{port}", "--no-serve-artifacts"]
    arguments += ["--default-artifact-root", (workspace.state / "artifacts").as_uri()]
    env = {
        "MLFLOW_BACKEND_STORE_URI": uri,
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
        "MLFLOW_ENABLE_AI_GATEWAY": "false",
    }
    with (
        log.open("wb") as output,
        tethered(
            "mlflow", arguments, env, cwd=workspace.state, stdout=output, stderr=output
        ) as run,
    ):
        yield address, Server(run, f"{address}/health", log)


def wait_until_up(server: Server) -> None:
    _, health, log = server
    deadline, url = time.monotonic() + _START_WITHIN, urlsplit(health)
    while time.monotonic() < deadline:
        _check_running([server])
        connection = HTTPConnection(url.netloc, timeout=5)
        try:
            connection.request("GET", url.path)
            if connection.getresponse().status == 200:
                return
        except OSError:
            pass
        finally:
            connection.close()
        time.sleep(0.2)
    raise GistmillError(f"A server didn't start within {_START_WITHIN} seconds. See {log}.")


def until_stopped(servers: list[Server]) -> None:
    """Waits for Ctrl-C, or for one of them to end."""
    with suppress(KeyboardInterrupt):
        while servers:
            _check_running(servers)
            time.sleep(0.5)


def _check_running(servers: list[Server]) -> None:
    for process, _, log in servers:
        if process.poll() is not None:
            raise GistmillError(f"A server stopped. See {log}.")
