"""The worker processes. A test pauses one, to see what happens while it is busy."""

import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

import gistmill
from commands import eventually
from encoders import tiny_encoder
from gistmill import GistmillError, Summarizer
from gistmill.saving import save
from gistmill_flows.serving.handler import RequestHandler
from gistmill_flows.serving.messages import Call
from served import TEXT, lead, metric, served
from stories import stories


def workers(server):
    """They are the children of the helper that forks them."""
    helpers = psutil.Process(server.process.pid).children()
    return [worker for helper in helpers for worker in helper.children()]


def pause(processes):
    for process in processes:
        process.suspend()


def resume(processes):
    for process in processes:
        process.resume()


def wait_for_requests(server, count):
    eventually(lambda: metric(server, "gistmill_requests_in_progress") == count)


@pytest.fixture
def server(tmp_path):
    save(lead(1), tmp_path / "model")
    (tmp_path / "random.py").write_text("raise SystemExit")  # the current folder is never imported
    command = [sys.executable, "-P", "-m", "gistmill_flows"]
    with served("./model", cwd=tmp_path, command=command, env={"TMPDIR": str(tmp_path)}) as client:
        yield client


def test_a_short_request_passes_long_ones(server):
    with ThreadPoolExecutor() as threads:
        pause(both := workers(server))
        long = {"text": TEXT * 1000}
        reports = [threads.submit(server.post, "/summarize", json=long) for _ in range(2)]
        wait_for_requests(server, 2)
        eventually(lambda: metric(server, "gistmill_batch_size_count") == 1)
        short = threads.submit(server.post, "/summarize", json={"text": TEXT})
        # It is handed to a worker at once, while one long request runs and another waits.
        eventually(lambda: metric(server, "gistmill_batch_size_count") == 2)
        resume([min(both, key=lambda process: process.pid)])  # the newer has the long one
        try:
            assert short.result(60).status_code == 200
            assert not any(report.done() for report in reports)
        finally:
            resume(both)
        assert [report.result().status_code for report in reports] == [200, 200]


def test_a_dead_worker_is_replaced_and_none_outlives_the_server(server):
    with ThreadPoolExecutor() as threads:
        pause(old := workers(server))
        running = threads.submit(server.post, "/summarize", json={"text": TEXT})
        wait_for_requests(server, 1)
        for worker in old:
            worker.kill()
        assert running.result().status_code == 200
    family = psutil.Process(server.process.pid).children(recursive=True)
    server.process.kill()
    eventually(lambda: not any(map(is_alive, family)))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_server_that_is_stopped_finishes_its_requests(server, tmp_path):
    def is_listening():
        try:
            return httpx.get(server.base_url.join("/ping")).is_success
        except httpx.TransportError:
            return False

    with ThreadPoolExecutor() as threads:
        pause(both := workers(server))
        running = threads.submit(server.post, "/summarize", json={"text": TEXT})
        wait_for_requests(server, 1)
        server.process.terminate()
        eventually(lambda: not is_listening())
        resume(both)
        assert running.result().status_code == 200
    assert server.process.wait() == 0
    assert not list(tmp_path.glob("gistmill-*"))


def test_a_neural_model_takes_concurrent_requests_as_a_batch(tmp_path, monkeypatch):
    monkeypatch.setenv("GISTMILL_CACHE", str(tmp_path / "cache"))
    model = Summarizer.untrained("kmeans", {"encoder": tiny_encoder(tmp_path / "encoder")})
    save(model, tmp_path / "model")
    texts = [record.documents[0] for record in stories(9)]
    with served(tmp_path / "model") as server, ThreadPoolExecutor(9) as threads:
        pause(both := workers(server))
        replies = [threads.submit(server.post, "/summarize", json={"text": t}) for t in texts]
        wait_for_requests(server, 9)
        resume(both)
        summaries = [reply.result().json()["summary"] for reply in replies]
        assert metric(server, "gistmill_batch_size_count") <= 3
    assert summaries == [*map(gistmill.load(tmp_path / "model").summarize, texts)]


def test_a_batch_is_analysed_once_and_a_request_that_breaks_the_model_fails_alone(monkeypatch):
    model, sizes = lead(1), []
    analyse = model.method.analyse

    def fragile(sources):
        sizes.append(len(sources))
        if any(source.record.id == "bad" for source in sources):
            raise GistmillError("The encoder's numbers overflowed.")
        return analyse(sources)

    def statuses(*ids):
        calls = [Call("summarize", "", f'{{"id": "{i}", "text": "{TEXT}"}}'.encode()) for i in ids]
        return [reply.status for reply in RequestHandler(model, {}, 1000).answer(calls)]

    monkeypatch.setattr(model.method, "analyse", fragile)
    assert (statuses("a", "b", "c"), sizes) == ([200] * 3, [3])
    assert statuses("a", "bad", "c") == [200, 500, 200]
