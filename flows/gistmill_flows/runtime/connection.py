"""Gives flows a Prefect API: the one that the user set, or a temporary server in the workspace."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

from gistmill_flows.runtime.errors import TransientError
from gistmill_flows.runtime.prefect_server import ensure_secret, start_prefect
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.prefect_client import configured_api, using_api, using_configured_api

_RECORDS_WAIT = 10  # seconds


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
    with start_prefect(home) as (address, process):
        # Imported here so that the server starts meanwhile.
        import httpx
        from prefect.settings import temporary_settings

        with (
            using_api(f"{address}/api", ensure_secret(home)),
            temporary_settings({"home": home}) as settings,
        ):
            Thread(target=_stop_retrying_once_dead, args=(process, settings), daemon=True).start()
            try:
                yield
            except Exception as error:
                if process.poll() is None and not isinstance(error, httpx.HTTPError):
                    raise
                raise TransientError(
                    f"Prefect's server failed; {home / 'server.log'} says why"
                ) from error
            finally:
                if process.poll() is None:
                    with suppress(httpx.HTTPError):
                        _wait_for_records()


def _stop_retrying_once_dead(server: "subprocess.Popen[Any]", settings: Any) -> None:
    """Prefect's client would retry for minutes, and nothing starts this server again."""
    server.wait()
    settings.client.max_retries = 0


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
