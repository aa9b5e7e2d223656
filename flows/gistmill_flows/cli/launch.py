"""Gives a command Prefect's API."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from tempfile import TemporaryDirectory
from typing import Any

import gistmill_flows
from gistmill_flows.prefect_server import connect
from gistmill_flows.workspace import Workspace


def run_flow(name: str, workspace: Workspace, arguments: dict[str, Any]) -> dict[str, Any]:
    """Connects first, so that Prefect's server starts while the flow's libraries are imported."""
    with connected(workspace):
        return getattr(gistmill_flows, name).run_connected(**arguments)


@contextmanager
def connected(workspace: Workspace) -> Iterator[None]:
    # Prefect makes its home when it is imported, and gistmill keeps nothing there.
    with TemporaryDirectory(prefix="gistmill-") as home:
        os.environ.setdefault("PREFECT_HOME", home)
        with redirect_stdout(sys.stderr), connect(workspace):
            yield
