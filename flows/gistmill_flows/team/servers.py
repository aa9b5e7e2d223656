"""Servers that run until the user stops them."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import httpx
from filelock import FileLock, Timeout

from gistmill.errors import GistmillError
from gistmill_flows.runtime.prefect_server import start_prefect
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.prefect_client import port_file

_START_WITHIN = 180  # seconds


class Server(NamedTuple):
    process: "subprocess.Popen[Any]"
    health: str  # a URL that answers once it is up
    log: Path | str  # where a message sends the user if it stops


@contextmanager
def start_full_prefect(workspace: Workspace, port: int) -> Iterator[tuple[str, list[Server]]]:
    """The workspace's Prefect server, with its UI and schedules.

    `ui` and `worker` each run their own on the one database, so either can stop alone. The second
    to start finds the port taken by the first, and takes any free one.
    """
    home, port_lock = workspace.prefect_home, workspace.state / "locks" / f"port-{port}.lock"
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(port_lock, timeout=0))
        except Timeout:
            port = 0
        address, process = stack.enter_context(start_prefect(home, port, full=True))
        (listening := port_file(home, urlsplit(address).port)).touch()
        stack.callback(listening.unlink, missing_ok=True)
        yield address, [Server(process, f"{address}/api/health", home / "server.log")]


def wait_until_up(server: Server) -> None:
    deadline = time.monotonic() + _START_WITHIN
    with httpx.Client(trust_env=False) as client:  # never through the user's proxy
        while time.monotonic() < deadline:
            _check_running([server])
            with suppress(httpx.TransportError):
                if client.get(server.health).is_success:
                    return
            time.sleep(0.2)
    raise GistmillError(f"A server didn't start within {_START_WITHIN} seconds. See {server.log}.")


def wait_until_stopped(servers: list[Server]) -> None:
    """Waits for Ctrl-C, or for one of them to end."""
    with suppress(KeyboardInterrupt):
        while servers:
            _check_running(servers)
            time.sleep(0.5)


def _check_running(servers: list[Server]) -> None:
    for process, _, log in servers:
        if process.poll() is not None:
            raise GistmillError(f"A server stopped. See {log}.")
