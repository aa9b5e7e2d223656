"""Starts servers that only this machine can reach, and reaches them without a proxy."""

import os
import re
import socket
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from urllib.request import getproxies

from gistmill.errors import GistmillError
from gistmill_flows.processes import tethered

HOSTS = ("127.0.0.1", "localhost", "::1")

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
        with _listen(port) as listener, log.open("ab") as output:
            address = f"http://127.0.0.1:{listener.getsockname()[1]}"
            server = tethered(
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


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise GistmillError(f"Port {port} can't be used ({error}). Choose another.") from error


def bypass_proxies() -> None:
    """The libraries' clients would send even loopback requests to the user's proxy."""
    proxies = getproxies()
    if (direct := proxies.pop("no", "").replace(" ", "")) == "*" or not (proxies or direct):
        return
    # httpx makes no client at all, even for loopback, if it meets [::1] or fd00::/8 here.
    hosts = [host.strip("[]") for host in direct.split(",") if not re.search("::.*/|^$", host)]
    os.environ["no_proxy"] = ",".join(dict.fromkeys([*hosts, *HOSTS]))
    # Nor if a variable names another SOCKS than 5.
    for scheme, url in proxies.items():
        if (known := re.sub("^socks(?:4a?)?://", "socks5://", url)) != url:
            os.environ[f"{scheme}_proxy"] = known
