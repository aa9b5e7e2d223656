"""MLflow's own server behind the guard, on a socket that the parent opened. `ui` runs this."""

import socket
import sys

import uvicorn

from gistmill_flows.guard import Guard
from gistmill_flows.startup import collect_rarely

if __name__ == "__main__":
    collect_rarely()
    from mlflow.server.assistant.api import assistant_router
    from mlflow.server.fastapi_app import create_fastapi_app
    from mlflow.server.gateway_api import gateway_router
    from mlflow.server.job_api import job_api_router

    # The Assistant runs a shell, jobs run code, and the gateway calls other hosts.
    closed = tuple(router.prefix for router in (assistant_router, job_api_router, gateway_router))
    app = Guard(create_fastapi_app(), closed)
    # MLflow's start-up hook only tends those three, and removes other servers' containers.
    config = uvicorn.Config(app, log_level="error", lifespan="off", timeout_graceful_shutdown=3)
    uvicorn.Server(config).run([socket.socket(fileno=int(sys.argv[1]))])
