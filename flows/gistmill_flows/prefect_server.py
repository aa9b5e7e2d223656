"""Gives flows a Prefect API: the one that the user set, or a server on the workspace's database."""

import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock

from gistmill_flows.faults import Outage
from gistmill_flows.files import PRIVATE, write_text
from gistmill_flows.loopback import start_server
from gistmill_flows.prefect_client import SECRET, configured_api, using_api, using_configured_api
from gistmill_flows.workspace import Workspace

_RECORDS_WAIT = 10  # seconds
# In memory, a lease would die with the server, and the lock that it held would never open.
_LEASES_ON_DISK = "prefect.server.concurrency.lease_storage.filesystem"


def server_secret(home: Path) -> str:
    """The password of the servers on `home`, which only their owner can read."""
    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home / "secret.lock"):
        if not (home / SECRET).exists():
            write_text(home / SECRET, f"gistmill:{secrets.token_urlsafe()}", PRIVATE)
    return (home / SECRET).read_text()


@contextmanager
def serve(
    home: Path, port: int = 0, *, full: bool = False
) -> Iterator[tuple[str, "subprocess.Popen[Any]"]]:
    """Starts a server and yields its address. A `full` one has the UI and runs schedules."""
    env = {
        "PREFECT_HOME": str(home),
        "PREFECT_SERVER_API_AUTH_STRING": server_secret(home),
        # Relative, so that no character of the path has to be escaped.
        "PREFECT_SERVER_DATABASE_CONNECTION_URL": "sqlite+aiosqlite:///prefect.db",
        "PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE": _LEASES_ON_DISK,
        "PREFECT_SERVER_UI_ENABLED": str(full),
        "PREFECT_SERVER_UI_API_URL": "/api",
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home / "ui"),
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
        "PREFECT_API_BLOCKS_REGISTER_ON_START": str(full),
    }
    kind, log = "full" if full else "temporary", home / "server.log"
    with start_server("gistmill_flows.prefect_app", [kind], env, port, log) as server:
        yield server


@contextmanager
def connect(workspace: Workspace) -> Iterator[None]:
    """Without a workspace, Prefect's records last only as long as the flow."""
    if workspace.exists:
        workspace.make_private()
    with (
        TemporaryDirectory(prefix="gistmill-") as scratch,
        prefect_api(workspace.prefect_home if workspace.exists else Path(scratch)),
    ):
        yield


@contextmanager
def prefect_api(home: Path) -> Iterator[None]:
    """Points Prefect at `PREFECT_API_URL`, or else at a temporary server on `home`."""
    if _inside_a_flow():
        yield  # a subflow belongs on its parent's server
    elif configured_api():
        with using_configured_api(home):
            yield
    else:
        with _temporary_server(home):
            yield


def _inside_a_flow() -> bool:
    context = sys.modules.get("prefect.context")
    return bool(context and (context.FlowRunContext.get() or context.TaskRunContext.get()))


@contextmanager
def _temporary_server(home: Path) -> Iterator[None]:
    with serve(home) as (address, process):
        # Imported here so that the server starts meanwhile.
        import httpx
        from prefect.settings import temporary_settings

        with using_api(f"{address}/api", server_secret(home)), temporary_settings({"home": home}):
            try:
                yield
            except Exception as error:
                if process.poll() is None and not isinstance(error, httpx.HTTPError):
                    raise
                raise Outage(f"Prefect's server failed; {home / 'server.log'} says why") from error
            finally:
                if process.poll() is None:
                    with suppress(httpx.HTTPError):
                        _wait_for_records()


def _wait_for_records() -> None:
    """Task runs and logs reach the server in the background; stopping it early would lose them."""
    from prefect.client.orchestration import get_client
    from prefect.client.schemas.sorting import TaskRunSort
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    EventsWorker.drain_all(_RECORDS_WAIT, at_exit=False)
    APILogWorker.drain_all(_RECORDS_WAIT, at_exit=False)
    deadline, before = time.monotonic() + _RECORDS_WAIT, None
    with get_client(sync_client=True) as client:
        while time.monotonic() < deadline:
            latest = client.read_task_runs(sort=TaskRunSort.EXPECTED_START_TIME_DESC, limit=3)
            states = [(run.id, run.state_name) for run in latest]
            if states == before:
                return
            before = states
            time.sleep(0.2)
