"""The routes."""

import time
from dataclasses import dataclass
from functools import partial

from prometheus_client import CONTENT_TYPE_LATEST
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from gistmill_flows.serving.access import guarded
from gistmill_flows.serving.admission import Admission
from gistmill_flows.serving.dispatcher import Dispatcher
from gistmill_flows.serving.messages import Call, HttpError, RouteName
from gistmill_flows.serving.metrics import Metrics
from gistmill_flows.serving.openapi import schema
from gistmill_flows.serving.reloader import Reloader

_HEADERS = {"X-Content-Type-Options": "nosniff"}  # a reply quotes its request, and is never HTML


async def _no_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    message = f"{error.detail}. POST a record to /summarize; /openapi.json has every route."
    route: RouteName = "invocations" if request.url.path == "/invocations" else "summarize"
    reply = HttpError(error.status_code, message).reply(route)
    return Response(reply.body, reply.status, error.headers, "application/json")


@dataclass(frozen=True)
class Service:
    reloader: Reloader
    admission: Admission
    dispatcher: Dispatcher
    metrics: Metrics
    token: str | None

    def app(self) -> ASGIApp:
        routes = [
            Route("/summarize", partial(self._answer, "summarize"), methods=["POST"]),
            Route("/invocations", partial(self._answer, "invocations"), methods=["POST"]),
            Route("/health", self._health),
            Route("/ping", self._ping),
            Route("/metrics", self._metrics),
            Route("/openapi.json", self._schema),
        ]
        app = Starlette(routes=routes, exception_handlers={404: _no_route, 405: _no_route})
        return guarded(app, self.token)

    async def _answer(self, route: RouteName, request: Request) -> Response:
        start = time.perf_counter()
        media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        try:
            if route == "summarize" and request.scope["query_string"]:
                raise HttpError(422, "A length or other option goes in the record, not in the URL.")
            async with self.admission.admitted(request, media_type) as body:
                reply = await self.dispatcher.answer(Call(route, media_type, body))
        except HttpError as error:
            reply = error.reply(route)
        self.metrics.count(route, reply, time.perf_counter() - start)
        headers = _HEADERS | {"Retry-After": "1"} if reply.status == 503 else _HEADERS
        return Response(reply.body, reply.status, headers, "application/json")

    async def _health(self, request: Request) -> Response:
        """200 even when stale: the server still answers, and a restart would load nothing."""
        problem = self.reloader.problem
        state = {"status": "stale" if problem else "ok", **vars(self.reloader.pool.info)}
        return JSONResponse(state | {"problem": problem})

    async def _ping(self, request: Request) -> Response:
        return Response("\n", media_type="application/json")  # as MLflow's does

    async def _metrics(self, request: Request) -> Response:
        return Response(self.metrics.text(), media_type=CONTENT_TYPE_LATEST)

    async def _schema(self, request: Request) -> Response:
        return JSONResponse(schema(needs_token=bool(self.token)))
