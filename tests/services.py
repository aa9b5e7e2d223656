"""Real servers on loopback, for tests."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx
import pytest

from commands import eventually, started
from gistmill_flows.runtime.processes import child_process

PASSWORD = "not-for-any-log"
LEASES = "prefect.server.concurrency.lease_storage.filesystem"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def answers(url):
    try:
        return httpx.get(url, headers={"Accept": "text/html"}, follow_redirects=True).is_success
    except httpx.TransportError:
        return False


def program(name):
    debian = ":".join(map(str, Path("/usr/lib/postgresql").glob("*/bin")))
    if found := shutil.which(name, path=f"{os.environ['PATH']}:{debian}"):
        return found
    missing = pytest.fail if os.environ.get("GISTMILL_TEST_SERVICES") else pytest.skip
    return missing(f"{name} is not installed")


@contextmanager
def postgres(*databases):
    """Yields the part of a URL between the scheme and the database's name."""
    import psycopg

    initdb, server, port = program("initdb"), program("postgres"), free_port()
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
        setup = [
            "-D",
            "data",
            "-U",
            "team",
            "--pwfile=password",
            "-A",
            "scram-sha-256",
            "-E",
            "UTF8",
        ]
        subprocess.run([initdb, *setup, "-N", "--no-locale"], cwd=folder, user=user, check=True)
        options = ["-D", "data", "-p", port, "-h", "127.0.0.1", "-k", "", "-F"]
        with started(*options, command=[server], cwd=folder, user=user) as process:
            ready = [program("pg_isready"), "-q", "-h", "127.0.0.1", "-p", str(port)]
            eventually(lambda: subprocess.run(ready).returncode == 0)
            address = f"team:{PASSWORD}@127.0.0.1:{port}"
            with psycopg.connect(f"postgresql://{address}/postgres", autocommit=True) as connection:
                for name in databases:
                    connection.execute(f"CREATE DATABASE {name}")
            try:
                yield address
            finally:
                process.send_signal(2)  # without waiting for clients to leave


@contextmanager
def team_servers(folder, restore=None):
    """PostgreSQL, MinIO, MLflow and Prefect. Yields the settings that point a client at them.

    `restore` gets the databases' address and S3's settings, before MLflow and Prefect start.
    """
    minio, ports = program("minio"), [free_port() for _ in range(4)]
    s3, console, mlflow, prefect = (f"127.0.0.1:{port}" for port in ports)
    (folder / "s3" / "data").mkdir(parents=True)
    s3_access = {
        "AWS_ENDPOINT_URL": f"http://{s3}",
        "AWS_ACCESS_KEY_ID": "team",
        "AWS_SECRET_ACCESS_KEY": PASSWORD,
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    with ExitStack() as stack:
        database = stack.enter_context(postgres("mlflow", "prefect", "optuna"))
        keys = {"MINIO_ROOT_USER": "team", "MINIO_ROOT_PASSWORD": PASSWORD}
        env = keys | {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "HOME": str(folder)}
        arguments = "server", "--quiet", "--address", s3, "--console-address", console, "s3"
        stack.enter_context(started(*arguments, command=[minio], cwd=folder, env=env))
        if restore:
            eventually(lambda: answers(f"http://{s3}/minio/health/ready"))
            restore(database, s3_access)
        env = {
            "MLFLOW_BACKEND_STORE_URI": f"postgresql+psycopg://{database}/mlflow",
            "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
            "MLFLOW_ARTIFACTS_DESTINATION": "s3://data/mlflow",
            **s3_access,
        }
        arguments = (
            "server",
            "--port",
            str(ports[2]),
            "--workers",
            "1",
            "--uvicorn-opts=--no-access-log",
        )
        stack.enter_context(child_process("mlflow", arguments, env, cwd=folder))
        env = {
            "PREFECT_HOME": str(folder),
            "PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE": LEASES,
            "PREFECT_API_URL": f"http://{prefect}/api",
            "PREFECT_SERVER_DATABASE_CONNECTION_URL": f"postgresql+asyncpg://{database}/prefect",
        }
        arguments = "server", "start", "--no-ui", "--port", str(ports[3])
        stack.enter_context(child_process("prefect", arguments, env, cwd=folder))
        for url in (f"{s3}/minio/health/ready", f"{mlflow}/health", f"{prefect}/api/health"):
            eventually(lambda url=url: answers(f"http://{url}"))
        yield {
            "MLFLOW_TRACKING_URI": f"http://{mlflow}",
            "PREFECT_API_URL": f"http://{prefect}/api",
            "GISTMILL_OPTUNA_STORAGE": f"postgresql+psycopg://{database}/optuna",
            **s3_access,
        }


def add_remote(workspace):
    command = [sys.executable, "-m", "dvc", "remote", "add", "--default", "team", "s3://data/dvc"]
    subprocess.run(command, cwd=workspace, check=True)


@contextmanager
def webhook():
    """Yields a URL, and the list of what is posted to it."""
    heard = []

    class Listener(BaseHTTPRequestHandler):
        def do_POST(self):
            heard.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Listener) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{PASSWORD}", heard
        server.shutdown()
