"""Gives flows a Prefect API: the one that the user set, or a server on the workspace's database."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import getproxies

from gistmill.errors import GistmillError
from gistmill_flows.faults import Outage
from gistmill_flows.processes import tethered
from gistmill_flows.workspace import Workspace

_RECORDS_WAIT = 10  # seconds


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise GistmillError(f"Port {port} can't be used ({error}). Choose another.") from error


@contextmanager
def serve(
    home: Path, port: int = 0, *, full: bool = False
) -> Iterator[tuple[str, "subprocess.Popen[Any]"]]:
    """Starts a server and yields its address at once: requests queue until it is up.

    A `full` one has the UI and runs schedules.
    """
    home.mkdir(parents=True, exist_ok=True)
    _bypass_proxy()
    with ExitStack() as stack:
        with listen(port) as listener, (home / "server.log").open("ab") as log:
            address = f"http://127.0.0.1:{listener.getsockname()[1]}"
            env = {
                "PREFECT_HOME": str(home),
                # Relative, so that no character of the path has to be escaped.
                "PREFECT_SERVER_DATABASE_CONNECTION_URL": "sqlite+aiosqlite:///prefect.db",
                "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": address,
                "PREFECT_SERVER_UI_ENABLED": str(full),
                "PREFECT_SERVER_UI_API_URL": "/api",
                "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home / "ui"),
                "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
                "PREFECT_API_BLOCKS_REGISTER_ON_START": str(full),
            }
            arguments = [str(listener.fileno()), "full" if full else "temporary"]
            options = {"cwd": home, "pass_fds": [listener.fileno()], "stdout": log, "stderr": log}
            process = stack.enter_context(
                tethered("gistmill_flows.prefect_app", arguments, env, **options)
            )
        yield address, process


def _bypass_proxy() -> None:
    """Prefect's client would send even loopback requests to the user's proxy."""
    proxies = getproxies()
    if proxies.keys() - {"no"} and "127.0.0.1" not in (direct := proxies.get("no", "")):
        os.environ["no_proxy"] = f"{direct},127.0.0.1".lstrip(",")


def configured_api() -> str | None:
    if "prefect" not in sys.modules:
        return os.environ.get("PREFECT_API_URL")
    from prefect.settings import get_current_settings

    return get_current_settings().api.url


@contextmanager
def connect(workspace: Workspace) -> Iterator[None]:
    """Without a workspace, Prefect's records last only as long as the flow."""
    with (
        TemporaryDirectory(prefix="gistmill-") as scratch,
        prefect_api(workspace.prefect_home if workspace.exists else Path(scratch)),
    ):
        yield


@contextmanager
def prefect_api(home: Path) -> Iterator[None]:
    """Points Prefect at a temporary server on `home`, unless it has an API already."""
    if configured_api():
        yield
        return
    with serve(home) as (address, process):
        # Imported here so that the server starts meanwhile.
        import httpx
        from prefect.settings import PREFECT_API_URL, PREFECT_HOME, temporary_settings

        with temporary_settings({PREFECT_API_URL: f"{address}/api", PREFECT_HOME: home}):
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
