"""The program that `ui` runs: MLflow's server behind the loopback guard."""

import socket
import sys

import uvicorn

from gistmill_flows.runtime.guard import LoopbackGuard
from gistmill_flows.runtime.startup import defer_garbage_collection

if __name__ == "__main__":
    defer_garbage_collection()
    from mlflow.server.assistant.api import assistant_router
    from mlflow.server.fastapi_app import create_fastapi_app
    from mlflow.server.gateway_api import gateway_router
    from mlflow.server.job_api import job_api_router

    # The Assistant runs a shell, jobs run code, and the gateway calls other hosts.
    blocked = tuple(router.prefix for router in (assistant_router, job_api_router, gateway_router))
    app = LoopbackGuard(create_fastapi_app(), blocked)
    # MLflow's start-up hook only serves those three, and removes other servers' containers.
    config = uvicorn.Config(app, log_level="error", lifespan="off", timeout_graceful_shutdown=3)
    uvicorn.Server(config).run([socket.socket(fileno=int(sys.argv[1]))])
