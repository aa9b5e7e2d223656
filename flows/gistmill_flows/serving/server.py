"""Starts and stops the server."""

import asyncio
import signal
import socket
from collections.abc import Callable

import uvicorn

from gistmill.errors import GistmillError
from gistmill_flows.serving.admission import Admission
from gistmill_flows.serving.app import Service
from gistmill_flows.serving.dispatcher import Dispatcher
from gistmill_flows.serving.metrics import Metrics
from gistmill_flows.serving.reloader import Reloader
from gistmill_flows.serving.sources import ModelSource

_GRACE_SECONDS = 30  # that requests in progress get when the server is told to stop
# Longer than the minute for which load balancers reuse a connection.
_KEEP_ALIVE_SECONDS = 75


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        message = f"{host}:{port} can't be used ({error}). Choose another --host or --port."
        raise GistmillError(message) from error
    # Connections inherit this. Without it, a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run_server(
    source: ModelSource,
    listener: socket.socket,
    workers: int,
    admission: Admission,
    token: str | None,
    announce: Callable[[str, str], None],
) -> None:
    """Serves until Ctrl-C or SIGTERM. `announce` gets the URL and the model once that is loaded."""

    async def serve() -> None:
        reloader = Reloader(source, workers + 1, admission.max_bytes)
        metrics = Metrics(reloader, admission)
        dispatcher = Dispatcher(reloader, workers, metrics.batch_size.observe)
        server = uvicorn.Server(_config(Service(reloader, admission, dispatcher, metrics, token)))
        # uvicorn raises the signal again when it has stopped, which must not cut the rest short.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, server.handle_exit)
        await reloader.start()
        dispatching = asyncio.create_task(dispatcher.run())
        try:
            announce(_url(listener), reloader.pool.info.label)
            await server.serve([listener])
        finally:
            dispatching.cancel()
            await reloader.stop()

    asyncio.run(serve())


def _config(service: Service) -> uvicorn.Config:
    return uvicorn.Config(
        service.app(),
        interface="asgi3",
        http="h11",  # unlike httptools, it limits the size of a request's headers
        ws="none",
        lifespan="off",
        log_level="error",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
