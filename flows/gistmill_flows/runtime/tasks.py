"""Declares the steps of a flow as Prefect tasks."""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from prefect import Task, task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State, TaskRun

from gistmill_flows.runtime.errors import is_transient, without_credentials

P = ParamSpec("P")
R = TypeVar("R")


def step(run_name: str, retries: int = 2) -> Callable[[Callable[P, R]], Task[P, R]]:
    """A task, retried after a transient error. It has no cache: DVC and MLflow know what's done."""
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
