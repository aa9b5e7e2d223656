"""Starts a Prefect server that keeps its database and password in a folder, its `home`."""

import secrets
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from gistmill.runtime.cache_root import cache_root
from gistmill_flows.runtime.loopback import start_server
from gistmill_flows.workspace.files import PRIVATE, write_text
from gistmill_flows.workspace.prefect_client import SECRET_FILE

# In memory, a lease would die with the server, and the lock that it held would never open.
_LEASES_ON_DISK = "prefect.server.concurrency.lease_storage.filesystem"


def ensure_secret(home: Path) -> str:
    """The password of the servers on `home`, created if need be. Only its owner can read it."""
    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home / "secret.lock"):
        if not (home / SECRET_FILE).exists():
            write_text(home / SECRET_FILE, f"gistmill:{secrets.token_urlsafe()}", PRIVATE)
    return (home / SECRET_FILE).read_text()


@contextmanager
def start_prefect(
    home: Path, port: int = 0, *, full: bool = False
) -> Iterator[tuple[str, "subprocess.Popen[Any]"]]:
    """Starts a server and yields its address. A `full` one has the UI and runs schedules."""
    env = {
        "PREFECT_HOME": str(home),
        "PREFECT_SERVER_API_AUTH_STRING": ensure_secret(home),
        # Relative, so that no character of the path has to be escaped.
        "PREFECT_SERVER_DATABASE_CONNECTION_URL": "sqlite+aiosqlite:///prefect.db",
        "PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE": _LEASES_ON_DISK,
        "PREFECT_SERVER_UI_ENABLED": str(full),
        "PREFECT_SERVER_UI_API_URL": "/api",
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home / "ui"),
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
        "PREFECT_API_BLOCKS_REGISTER_ON_START": str(full),
    }
    arguments = "full" if full else "temporary", str(cache_root().absolute())
    log = home / "server.log"
    with start_server("gistmill_flows.runtime.prefect_app", arguments, env, port, log) as server:
        yield server
