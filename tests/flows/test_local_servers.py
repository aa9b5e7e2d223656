"""The servers that gistmill starts let in their owner, and no web page."""

import json
import os
import subprocess
import sys
import threading

import httpx
import pytest
from prefect.client.orchestration import get_client
from prefect.client.schemas.actions import GlobalConcurrencyLimitCreate
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from commands import eventually, report, started
from gistmill_flows.runtime.prefect_server import ensure_secret, start_prefect
from gistmill_flows.workspace.prefect_client import using_api
from gistmill_flows.workspace.shared_lock import shared_lock
from services import answers

pytestmark = pytest.mark.slow

STRANGERS = [
    {"Host": "pages.example"},
    {"Host": "localhost.pages.example"},
    {"Origin": "https://pages.example"},
    {"Origin": "http://localhost:3000"},
    {"Origin": "null"},
    {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
    {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
]


def test_the_uis_let_in_only_their_owner_and_end_with_the_command(workspace, tmp_path):
    ports = "--mlflow-port", 0, "--prefect-port", 0, "--json"
    alone = {"cwd": workspace, "env": {"PREFECT_API_URL": ""}, "stdout": subprocess.PIPE}
    with started("ui", *ports, **alone) as process:
        links = json.loads(process.stdout.readline())
        assert all(map(answers, links.values()))
        check_mlflow(links["models"].partition("/#")[0])
        address, _, secret = links["flows"].partition("/sign-in#")
        file = workspace / ".gistmill" / "prefect" / "secret"
        assert (file.read_text(), file.stat().st_mode & 0o777) == (secret, 0o600)
        check_prefect(address, secret)

        api = {"PREFECT_API_URL": f"{address}/api", "PREFECT_API_AUTH_STRING": ""}
        assert report("schedule", cwd=workspace, env=api)["deployments"] == ["retrain/sample"]
        env = os.environ | api | {"PREFECT_API_AUTH_STRING": secret}
        command = [sys.executable, "-m", "prefect", "deployment", "inspect", "retrain/sample"]
        assert b"gistmill" in subprocess.check_output(command, env=env, cwd=tmp_path)
        process.kill()
    eventually(lambda: not any(map(answers, links.values())))


def check_mlflow(address):
    champion = f"{address}/api/2.0/mlflow/registered-models/alias?name=sample&alias=champion"
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    for headers in ({}, {"Origin": address}, {"Host": "localhost:8080"}, link):
        assert httpx.get(champion, headers=headers).json()["model_version"]["version"] == "1"
    assert {httpx.get(champion, headers=headers).status_code for headers in STRANGERS} == {403}
    for path in ("mlflow/assistant/config", "mlflow/%61ssistant/message", "jobs/"):
        url = f"{address}/ajax-api/3.0/{path}"
        assert {httpx.get(url).status_code, httpx.post(url, json={}).status_code} == {403}


def check_prefect(address, secret):
    def make_flow(headers=None, login=tuple(secret.split(":"))):  # noqa: B008
        body = '{"name": "made"}'  # with no Content-Type, a page may send it unasked
        return httpx.post(f"{address}/api/flows/", content=body, headers=headers, auth=login)

    assert {make_flow(headers).status_code for headers in STRANGERS} == {403}
    assert {make_flow(login=login).status_code for login in (None, ("gistmill", "x"))} == {401}
    assert make_flow({"Origin": address}).status_code == 201

    events = f"{address.replace('http', 'ws')}/api/events/in"
    with pytest.raises(InvalidStatus, match="403"):
        connect(events, origin="https://pages.example", subprotocols=["prefect"])
    with connect(events, origin=address, subprotocols=["prefect"]) as socket:
        socket.send(json.dumps({"type": "auth", "token": secret}))
        assert json.loads(socket.recv())["type"] == "auth_success"


def test_a_lease_outlives_its_server_and_a_wait_says_why(tmp_path, caplog):
    def enter(api):
        with using_api(api, ensure_secret(tmp_path)), shared_lock("news", "another retrain"):
            entered.set()

    with start_prefect(tmp_path) as (address, server):
        eventually(lambda: answers(f"{address}/api/health"))
        with using_api(f"{address}/api", ensure_secret(tmp_path)):
            client = get_client(sync_client=True)
            limit = GlobalConcurrencyLimitCreate(name="gistmill-news", limit=1)
            client.create_global_concurrency_limit(limit)
            taken = client.increment_concurrency_slots_with_lease(
                [limit.name], 1, "concurrency", 60
            )
        server.kill()

    with start_prefect(tmp_path) as (address, _), caplog.at_level("INFO", "gistmill"):
        eventually(lambda: answers(f"{address}/api/health"))
        entered = threading.Event()
        waiter = threading.Thread(target=enter, args=[f"{address}/api"], daemon=True)
        waiter.start()
        eventually(lambda: "Waiting for another retrain" in caplog.text)
        assert not entered.is_set()
        # As the server does when a lease runs out. It can only if it still knows the lease.
        with using_api(f"{address}/api", ensure_secret(tmp_path)):
            get_client(sync_client=True).release_concurrency_slots_with_lease(
                taken.json()["lease_id"]
            )
        eventually(entered.is_set)
        waiter.join()


@pytest.mark.parametrize("can_cache", [True, False])
def test_a_new_server_has_no_records_of_another(tmp_path, monkeypatch, can_cache):
    (tmp_path / "file").touch()
    cache = tmp_path / ("cache" if can_cache else "file/cache")
    monkeypatch.setenv("GISTMILL_CACHE", str(cache))
    for name in ("first", "second") if can_cache else ("only",):
        with start_prefect(tmp_path / name) as (address, _):
            login = tuple(ensure_secret(tmp_path / name).split(":"))
            with httpx.Client(base_url=f"{address}/api", auth=login, timeout=240) as api:
                api.post("flows/", json={"name": name}).raise_for_status()
                assert [flow["name"] for flow in api.post("flows/filter").json()] == [name]
    assert len([*cache.glob("*.db")]) == can_cache
