"""How gistmill declares Prefect flows and tasks."""

import logging
from collections.abc import Callable
from inspect import signature
from typing import Any, ParamSpec, TypeVar

from prefect import Flow, Task, task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State, TaskRun
from prefect.context import FlowRunContext
from prefect.logging.handlers import APILogHandler

from gistmill_flows.faults import is_transient, without_credentials
from gistmill_flows.prefect_server import connect
from gistmill_flows.workspace import Workspace

P = ParamSpec("P")
R = TypeVar("R")


class WorkspaceFlow(Flow[..., dict[str, Any]]):
    """A flow that, called with no API set, keeps its records in the workspace.

    `admit` gets all the flow's arguments, refuses bad ones and returns the workspace.
    """

    admit: Callable[..., Workspace]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        ours = {key: v for key, v in kwargs.items() if key not in ("return_state", "wait_for")}
        call = signature(self.fn).bind(*args, **ours)
        call.apply_defaults()
        with connect(self.admit(**call.arguments)):
            return super().__call__(*args, **kwargs)

    def run_connected(self, **arguments: Any) -> Any:
        """For a caller that has Prefect's API already."""
        return super().__call__(**arguments)


def workspace_flow(
    admit: Callable[..., Workspace],
) -> Callable[[Callable[..., dict[str, Any]]], WorkspaceFlow]:
    def decorate(function: Callable[..., dict[str, Any]]) -> WorkspaceFlow:
        flow = WorkspaceFlow(without_credentials()(function), persist_result=False)
        flow.admit = admit
        return flow

    return decorate


def name_run(name: str) -> None:
    """Replaces the random name that the flow run has in Prefect's UI."""
    context = FlowRunContext.get()
    assert context and context.flow_run
    context.client.set_flow_run_name(context.flow_run.id, name)


def step(run_name: str, retries: int = 2) -> Callable[[Callable[P, R]], Task[P, R]]:
    """A task, retried after a fault that may pass. DVC and MLflow know what is already done."""
    declare = task(
        task_run_name=run_name,
        cache_policy=NO_CACHE,
        persist_result=False,
        retries=retries,
        retry_delay_seconds=[2, 10],
        retry_condition_fn=_worth_retrying,
    )
    return lambda function: declare(without_credentials()(function))


def _worth_retrying(task: Task[..., Any], task_run: TaskRun, state: State[Any]) -> bool:
    return isinstance(state.data, Exception) and is_transient(state.data)


class _ToPrefect(APILogHandler):
    """Shows gistmill's progress lines on the flow's page in Prefect's UI."""

    def emit(self, record: logging.LogRecord) -> None:
        if FlowRunContext.get():
            super().emit(record)


_log = logging.getLogger("gistmill")
_log.addHandler(_ToPrefect())
_log.setLevel(_log.level or logging.INFO)
