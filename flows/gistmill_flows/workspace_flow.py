"""How gistmill declares Prefect flows and tasks."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, ParamSpec, TypeVar

from prefect import Flow, Task, task
from prefect.cache_policies import NO_CACHE

P = ParamSpec("P")
R = TypeVar("R")
Connect = Callable[..., AbstractContextManager[None]]


class WorkspaceFlow(Flow[..., dict[str, Any]]):
    """A flow that, called with no API set, keeps its records in the workspace.

    `connect` gets the flow's arguments, refuses bad ones and provides Prefect's API.
    """

    connect: Connect

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        ours = {key: v for key, v in kwargs.items() if key not in ("return_state", "wait_for")}
        with self.connect(*args, **ours):
            return super().__call__(*args, **kwargs)


def workspace_flow(connect: Connect) -> Callable[[Callable[..., dict[str, Any]]], WorkspaceFlow]:
    def decorate(function: Callable[..., dict[str, Any]]) -> WorkspaceFlow:
        flow = WorkspaceFlow(function, persist_result=False)
        flow.connect = connect
        return flow

    return decorate


def step(run_name: str) -> Callable[[Callable[P, R]], Task[P, R]]:
    """A task. DVC and MLflow know what is already done, so Prefect caches nothing."""
    return task(task_run_name=run_name, cache_policy=NO_CACHE, persist_result=False)
