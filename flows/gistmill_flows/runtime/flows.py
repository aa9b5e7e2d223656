"""Declares a Prefect flow that works on a request.

A request is built once. A command or a call from Python builds it before the flow starts, so that
a mistake is refused at once with nothing written. A worker starts inside the flow, and builds it
there.
"""

from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from inspect import signature
from typing import Any, Protocol, Self, TypeVar

from prefect import Flow
from prefect.context import FlowRunContext

from gistmill_flows.runtime.connection import connect
from gistmill_flows.runtime.errors import without_credentials
from gistmill_flows.runtime.flow_logs import send_logs_to_prefect
from gistmill_flows.runtime.webhook import reporting_failure
from gistmill_flows.workspace import Workspace


class Request(Protocol):
    @property
    def arguments(self) -> Any:
        """The dataclass that it was built from, whose fields are the flow's parameters."""

    @property
    def workspace(self) -> Workspace: ...

    @classmethod
    def build(cls, arguments: Any) -> Self:
        """Checks the arguments and fills in the rest from the settings. It writes nothing."""


class Result(Protocol):
    def to_json(self) -> dict[str, Any]: ...


R = TypeVar("R", bound=Request)

# How `WorkspaceFlow.run` gets a request past Prefect, which passes on only the parameters.
_built_request: ContextVar[Request | None] = ContextVar("built_request", default=None)


class WorkspaceFlow(Flow[..., dict[str, Any]]):
    """A flow that, called with no API set, keeps Prefect's records in the workspace."""

    arguments_type: type
    request_type: type[Request]
    creates_workspace: bool

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        for_prefect = {k: kwargs.pop(k) for k in ("return_state", "wait_for") if k in kwargs}
        request = self.request_type.build(self.arguments_type(*args, **kwargs))
        if self.creates_workspace:
            request.workspace.create()
        with connect(request.workspace):
            return self.run(request, **for_prefect)

    def run(self, request: Request, **for_prefect: Any) -> Any:
        """For a caller that has built the request, and is connected to Prefect."""
        token = _built_request.set(request)
        try:
            return super().__call__(**vars(request.arguments), **for_prefect)
        finally:
            _built_request.reset(token)

    def run_as_subflow(self, **arguments: Any) -> Any:
        """For another flow. As on a worker, a bad request fails the run and tells the webhook."""
        return super().__call__(**arguments)


def workspace_flow(
    arguments_type: type, request_type: type[R], *, creates_workspace: bool = False
) -> Callable[[Callable[[R], Result]], WorkspaceFlow]:
    """Turns a function of a request into a flow that returns its result as JSON.

    The flow has the function's name, and the parameters and docstring of `arguments_type`.
    """

    def decorate(function: Callable[[R], Result]) -> WorkspaceFlow:
        @wraps(arguments_type, assigned=("__doc__", "__annotations__"), updated=())
        @wraps(function, assigned=("__module__", "__name__", "__qualname__"))
        @without_credentials()
        def run(*args: Any, **kwargs: Any) -> dict[str, Any]:
            request = _request_for(arguments_type(*args, **kwargs), request_type, function.__name__)
            return function(request).to_json()

        public = signature(arguments_type).replace(return_annotation=dict[str, Any])
        run.__signature__ = public  # type: ignore[attr-defined]
        description = str(arguments_type.__doc__).partition("\n")[0]
        flow = WorkspaceFlow(run, description=description, persist_result=False)
        flow.arguments_type, flow.request_type = arguments_type, request_type
        flow.creates_workspace = creates_workspace
        return flow

    return decorate


def _request_for(arguments: Any, request_type: type[R], flow_name: str) -> R:
    """The request that the flow's caller built, or else a new one."""
    if isinstance(request := _built_request.get(), request_type):
        return request
    name = getattr(arguments, "name", None) or flow_name
    with reporting_failure(Workspace.locate(arguments.workspace), name):
        return request_type.build(arguments)


def name_run(name: str) -> None:
    """Replaces the random name that the flow run has in Prefect's UI."""
    context = FlowRunContext.get()
    assert context and context.flow_run
    context.client.set_flow_run_name(context.flow_run.id, name)


send_logs_to_prefect()
