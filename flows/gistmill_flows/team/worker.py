"""Serves a Prefect work pool from a workspace."""

import logging
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from uuid import uuid4

from gistmill_flows.runtime.processes import child_process
from gistmill_flows.team.servers import Server, start_full_prefect, wait_until_up
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.prefect_client import (
    SECRET_FILE,
    configured_api,
    credentials,
    using_configured_api,
)

log = logging.getLogger("gistmill")


@contextmanager
def serve_pool(workspace: Workspace, gpu: bool, limit: int, port: int) -> Iterator[list[Server]]:
    """Without `PREFECT_API_URL`, it also runs the workspace's own server, which keeps schedules."""
    workspace.create()
    with ExitStack() as stack:
        servers: list[Server] = []
        home = workspace.prefect_home
        if url := configured_api():
            os.environ.update(credentials(url, home))
        else:
            address, servers = stack.enter_context(start_full_prefect(workspace, port))
            for server in servers:
                wait_until_up(server)
            os.environ["PREFECT_API_URL"] = f"{address}/api"
            os.environ["PREFECT_API_AUTH_STRING"] = (home / SECRET_FILE).read_text()
            log.info("Prefect is at %s, and its password is in %s", address, home / SECRET_FILE)
        os.environ.setdefault("PREFECT_HOME", str(home))
        # Imported late, because Prefect reads the variables above when it is imported.
        from gistmill_flows.runtime.pools import CPU, GPU, ensure_pool

        with using_configured_api(home):
            ensure_pool(pool := GPU if gpu else CPU)
        name = f"{socket.gethostname()}-{uuid4().hex[:6]}"
        arguments = ["worker", "start", "--pool", pool, "--name", name, "--limit", str(limit)]
        env = {
            "GISTMILL_WORKSPACE": str(workspace.root),
            "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "INFO",
            # A worker counts as dead after three missed heartbeats.
            "PREFECT_WORKER_HEARTBEAT_SECONDS": os.environ.get(
                "PREFECT_WORKER_HEARTBEAT_SECONDS", "10"
            ),
            "PREFECT_WORKER_QUERY_SECONDS": os.environ.get("PREFECT_WORKER_QUERY_SECONDS", "3"),
        }
        process = stack.enter_context(child_process("prefect", arguments, env, stdout=sys.stderr))
        yield [*servers, Server(process, "", "the lines above")]
