"""Runs a flow from the command line."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from tempfile import TemporaryDirectory
from typing import Any

import gistmill_flows


def run_flow(
    name: str, connect: Callable[..., AbstractContextManager[None]], arguments: dict[str, Any]
) -> dict[str, Any]:
    """Connects first, so that Prefect's server starts while the flow's libraries are imported."""
    with scratch_prefect_home(), redirect_stdout(sys.stderr), connect(**arguments):
        return getattr(gistmill_flows, name)(**arguments)


@contextmanager
def scratch_prefect_home() -> Iterator[None]:
    """Prefect makes its home when it is imported, and gistmill keeps nothing there."""
    with TemporaryDirectory(prefix="gistmill-") as home:
        os.environ.setdefault("PREFECT_HOME", home)
        yield
