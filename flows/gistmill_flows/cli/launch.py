"""Connects a command to Prefect."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from tempfile import TemporaryDirectory

from gistmill_flows.runtime.connection import connect
from gistmill_flows.workspace import Workspace


@contextmanager
def connected(workspace: Workspace) -> Iterator[None]:
    """Import the flow inside it, so that Prefect's server starts while the libraries load."""
    # Prefect makes its home when it is imported, and gistmill keeps nothing there.
    with TemporaryDirectory(prefix="gistmill-") as home:
        os.environ.setdefault("PREFECT_HOME", home)
        with redirect_stdout(sys.stderr), connect(workspace):
            yield
