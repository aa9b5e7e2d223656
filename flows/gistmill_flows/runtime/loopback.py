"""Starts servers that only this machine can reach."""

import socket
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from gistmill.errors import GistmillError
from gistmill_flows.runtime.processes import child_process
from gistmill_flows.workspace.proxies import bypass_proxies

# Settings that the user keeps for other servers, and that would send a server's data elsewhere.
_NOT_INHERITED = ("PREFECT_", "MLFLOW_SERVER_", "_MLFLOW_", "OTEL_")


@contextmanager
def start_server(
    module: str, arguments: Sequence[str], env: dict[str, str], port: int, log: Path
) -> Iterator[tuple[str, "subprocess.Popen[Any]"]]:
    """Runs a module in the log's folder, and yields its address at once: requests wait for it.

    The module's first argument is the number of a socket that is listening already.
    """
    bypass_proxies()
    with ExitStack() as stack:
        with listen(port) as listener, log.open("ab") as output:
            address = f"http://127.0.0.1:{listener.getsockname()[1]}"
            server = child_process(
                module,
                [str(listener.fileno()), *arguments],
                env,
                without=_NOT_INHERITED,
                cwd=log.parent,
                pass_fds=[listener.fileno()],
                stdout=output,
                stderr=output,
            )
            process = stack.enter_context(server)
        yield address, process


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise GistmillError(f"Port {port} can't be used ({error}). Choose another.") from error
