"""A server follows its model's source, and outlives that source's troubles."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from mlflow.utils.file_utils import local_file_uri_to_path

from commands import eventually, report
from gistmill.saving import save
from gistmill_flows import champions
from gistmill_flows.runtime.processes import child_process
from gistmill_flows.workspace import Workspace
from gistmill_registry.store.runs import TrackedRun
from gistmill_registry.versions.models import Models
from gistmill_registry.versions.packaging import log_model
from gistmill_registry.versions.registering import register_run
from served import SENTENCES, TEXT, lead, metric, served
from services import answers, free_port


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    """A workspace in which version N of `news` takes the first N sentences."""
    workspace = Workspace(tmp_path_factory.mktemp("news"))
    workspace.create()
    dataset = "datasets: {news: {corpus: news.csv, text_column: story}}"
    workspace.params.write_text(f"gistmill_format: 1\n{dataset}\n")
    store = workspace.ensure_store()
    for number in (1, 2, 3):
        run = TrackedRun.ensure(store, store.ensure_experiment("news"), "run", {"n": str(number)})
        log_model(run, lead(number), [])
        register_run(store, "news", run, {"method": "lead"})
    return workspace


@contextmanager
def traffic(server):
    """Steady requests. Each must succeed, with rows that are all what one version gives."""
    done = threading.Event()

    def send():
        while not done.wait(0.01):
            rows = server.post("/summarize", json=[{"story": TEXT}] * 3).raise_for_status().json()
            [(version, summary)] = {(row["version"], row["summary"]) for row in rows}
            assert summary == " ".join(SENTENCES[:version])

    with ThreadPoolExecutor() as threads:
        clients = [threads.submit(send) for _ in range(3)]
        try:
            yield
        finally:
            done.set()
    for client in clients:
        client.result()


def wait_for(server, version, status="ok"):
    wanted = {"version": version, "status": status}
    eventually(lambda: server.get("/health").json().items() >= wanted.items())
    assert server.post("/summarize", json={"text": TEXT}).json()["version"] == version


def promote(workspace, number):
    champions.promote("news", number, force=True, reason="a trial", workspace=workspace.root)


def test_promotions_rollbacks_and_a_damaged_version_fail_no_request(news):
    promote(news, 1)
    with served("news", "--workers", 2, cwd=news.root) as server, traffic(server):
        for _ in range(2):
            promote(news, 2)
            wait_for(server, 2)
            champions.rollback("news", workspace=news.root)
            wait_for(server, 1)
        assert metric(server, "gistmill_model_swaps_total") == 4

        models = Models(news.ensure_store())
        files = Path(local_file_uri_to_path(models.files_uri("news", 3)))
        next(files.rglob("gistmill.json")).write_text("{}")
        models.set_alias("news", "champion", 3)
        wait_for(server, 1, "stale")
        assert "news/3 is damaged" in server.get("/health").json()["problem"]
        assert metric(server, "gistmill_model_stale") == 1
        models.set_alias("news", "champion", 1)
        wait_for(server, 1)


def test_it_goes_on_while_the_registry_is_down(news):
    Models(news.ensure_store()).set_alias("news", "live", 2)
    port, store = str(free_port()), "sqlite:///mlflow.db"
    arguments = "server", "--backend-store-uri", store, "--port", port, "--workers", "1"
    with ExitStack() as registry:
        env = {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
        registry.enter_context(child_process("mlflow", arguments, env, cwd=news.root))
        eventually(lambda: answers(f"http://127.0.0.1:{port}/health"))
        env = {"MLFLOW_TRACKING_URI": f"http://team:not-for-health@127.0.0.1:{port}"}
        with served("news@live", cwd=news.root, env=env) as server, traffic(server):
            registry.close()
            wait_for(server, 2, "stale")
            assert "not-for-health" not in server.get("/health").text


def test_an_export_keeps_its_columns_and_a_link_to_it_is_followed(news, tmp_path):
    report("export", "news/1", tmp_path / "one", cwd=news.root)
    save(lead(2, name="news", version=2), tmp_path / "two")
    (link := tmp_path / "current").symlink_to("one")
    with served(link, cwd=tmp_path) as server:
        assert server.post("/summarize", json={"story": TEXT}).json()["summary"] == SENTENCES[0]
        link.unlink()
        wait_for(server, 1, "stale")
        link.symlink_to("two")
        wait_for(server, 2)
