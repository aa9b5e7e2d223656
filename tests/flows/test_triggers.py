"""Schedules, new data, drift, retries and the webhook."""

import os
import shutil
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import httpx
import pytest

from commands import eventually, report, started
from gistmill import GistmillError
from gistmill.corpus import read_corpus, read_records
from gistmill_flows import champions, retrain, score
from gistmill_flows.data import pipeline
from gistmill_flows.data.drift import BatchSample, measure_drift
from gistmill_flows.data.profile import training_profile
from gistmill_flows.runtime.errors import TransientError
from gistmill_flows.team import schedules
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.settings import Drift
from services import answers, free_port, webhook
from stories import stories, story, write_jsonl


def set_params(workspace, changes):
    text = (workspace / "params.yaml").read_text()
    for old, new in (changes | {"trials: 60": "trials: 1"}).items():
        text = text.replace(old, new)
    (workspace / "params.yaml").write_text(text)


@pytest.mark.slow
def test_a_worker_retrains_on_new_data_and_on_request(workspace):
    shutil.copytree(workspace / ".gistmill" / "sample", workspace / "news")
    set_params(
        workspace, {"corpus: .gistmill/sample": "corpus: news", "methods: [": "methods: [lead]  # "}
    )
    with (workspace / "news" / "train.jsonl").open("a") as file:
        file.write('{"text": "The ferry left. It was late.", "summary": "The ferry left."}\n')
    os.utime(workspace / "news" / "train.jsonl", (0, 0))
    alone, port = {"cwd": workspace, "env": {"PREFECT_API_URL": ""}}, free_port()
    hour = (datetime.now(UTC).hour + 12) % 24
    made = report("schedule", "--cron", f"7 {hour} * * *", "--on-change", "--every", 86400, **alone)
    assert made["deployments"] == ["retrain/sample", "watch/sample"]
    login = tuple((workspace / ".gistmill" / "prefect" / "secret").read_text().split(":"))

    with (
        started("worker", "--prefect-port", port, **alone),
        httpx.Client(base_url=f"http://127.0.0.1:{port}/api", auth=login, timeout=120) as api,
    ):
        eventually(lambda: answers(f"{api.base_url}health"))

        def ask(method, path, **options):
            """A busy SQLite makes the server answer 503, which Prefect's own client retries."""
            tries = (api.request(method, path, **options) for _ in range(50))
            return next(response for response in tries if response.status_code != 503)

        def start(deployment, **parameters):
            found = ask("GET", f"deployments/name/{deployment}").json()
            path = f"deployments/{found['id']}/create_flow_run"
            return ask("POST", path, json={"parameters": parameters})

        def finish(response):
            assert response.is_success, response.text

            def state():
                return ask("GET", f"flow_runs/{response.json()['id']}").json()["state"]

            eventually(lambda: state()["type"] in ("COMPLETED", "FAILED", "CRASHED"))
            assert state()["type"] == "COMPLETED", state()["message"]

        assert start("retrain/sample", trials="many").is_client_error
        for queued in [
            start("watch/sample"),
            start("watch/sample"),
            start("retrain/sample", trials=2),
        ]:
            finish(queued)
        retrains = api.post(
            "flow_runs/count",
            json={
                "flows": {"name": {"any_": ["retrain"]}},
                "flow_runs": {"state": {"type": {"any_": ["COMPLETED"]}}},
            },
        )
        assert retrains.json() == 2, "the second watch saw nothing new"
        assert "sample/3 (lead) scored" in api.post("logs/filter", json={}).text
        assert api.post(
            "flow_runs/count", json={"flow_runs": {"name": {"any_": ["sample"]}}}
        ).json()
        scheduled = {
            "flow_runs": {"tags": {"all_": ["auto-scheduled"]}},
            "flows": {"name": {"any_": ["retrain"]}},
        }
        [first, *_] = eventually(lambda: api.post("flow_runs/filter", json=scheduled).json())
        assert f"T{hour:02}:07" in first["expected_start_time"]
    assert [row["version"] for row in report("models", cwd=workspace)] == [1, 2, 3]


def test_a_bad_cron_is_refused(prefect):
    with pytest.raises(GistmillError, match="cron"):
        schedules.schedule("news", "daily at 3", "UTC", None)


def test_a_retrain_is_queued_only_while_it_has_a_deployment(prefect):
    schedules.schedule("queued", None, "UTC", 300)
    assert schedules.queue_retrain("queued")
    assert schedules.unschedule("queued") == ["retrain/queued", "watch/queued"]
    assert schedules.queue_retrain("queued") is None


def test_transient_errors_are_retried_and_failed_validation_is_not(workspace, monkeypatch):
    calls = []

    def dvc(_, *arguments):
        calls.append(arguments[-1])
        if len(calls) == 1:
            raise TransientError("the disk is full")
        if "validate" in arguments[-1]:
            raise GistmillError("Validation failed.")

    monkeypatch.setattr(pipeline, "run_dvc", dvc)
    with webhook() as (url, heard), pytest.raises(GistmillError, match="Validation failed"):
        monkeypatch.setenv("GISTMILL_WEBHOOK", url)
        retrain(workspace=workspace)
    assert calls == ["ingest@sample", "ingest@sample", "validate@sample"]
    assert [(post["event"], post["reason"]) for post in heard] == [("failed", "Validation failed.")]


def test_a_worker_tells_the_webhook_of_a_corpus_that_is_gone(workspace, monkeypatch):
    set_params(workspace, {"corpus: .gistmill/sample": "corpus: gone.csv"})
    with webhook() as (url, heard), pytest.raises(GistmillError, match="doesn't exist"):
        monkeypatch.setenv("GISTMILL_WEBHOOK", url)
        retrain.run_as_subflow(name="sample", workspace=workspace)
    assert [(post["event"], post["name"]) for post in heard] == [("failed", "sample")]


def test_drift_starts_a_retrain_that_waits_for_a_person(workspace, tmp_path, caplog, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "plugin")
    usual = score(
        workspace / ".gistmill/sample/test.jsonl", tmp_path / "a.jsonl", workspace=workspace
    )
    assert (usual["drift"]["fired"], usual["retrain"]) == ([], None)
    with webhook() as (url, heard):
        changes = {"retrain: false": "retrain: true", "approval: false": "approval: true"}
        changes |= {"webhook: null": f"webhook: {url}", "margin: 0.0": "margin: -100"}
        set_params(workspace, changes | {"methods: [": "methods: [patient]  # "})
        strange = write_jsonl(tmp_path / "in.jsonl", stories(30))
        result = score(strange, tmp_path / "b.jsonl", workspace=workspace)
        assert result["drift"]["fired"] == ["languages", "unseen"]
        assert (result["retrain"]["version"], result["retrain"]["champion"]) == (2, 1)
        assert "Tuning patient here: the gpu pool has no live worker" in caplog.text
        champions.promote("sample", 2, workspace=workspace)
        champions.rollback("sample", workspace=workspace)
        set_params(workspace, {"max_milliseconds: null": "max_milliseconds: 0.000001"})
        with pytest.raises(GistmillError, match="the cap is"):
            champions.promote("sample", 2, workspace=workspace)
    events = [(post["event"], post["version"]) for post in heard]
    assert events == [("held", 2), ("promoted", 2), ("rolled_back", 1), ("refused", 2)]
    store = Workspace(workspace).ensure_store()
    batches = store.runs(store.ensure_experiment("sample.batches"), {})
    assert [run.data.tags["drift"] for run in batches][:2] == ["languages, unseen", "none"]
    logged = [path for path in (workspace / ".gistmill").rglob("*.*ml") if path.is_file()]
    assert logged
    assert not any(url in path.read_text() for path in logged)
    champions.promote("sample", 1, workspace=workspace)
    assert "The webhook could not be reached" in caplog.text


def test_the_profile_keeps_no_word_of_one_story():
    secret = replace(story(0), documents=("Zorblat paid in cash.",))
    twice = [replace(secret, query=query) for query in ("who", "how")]
    vocabulary = training_profile([*stories(5), *twice], []).vocabulary
    assert ("zorblat" in vocabulary, "officials" in vocabulary) == (False, True)


@pytest.mark.parametrize(
    ("trained_on", "batch", "fired"),
    [("vietnews", "vietnews", []), ("cnn", "cnn", []), ("cnn", "us-patents", ["length", "unseen"])],
)
def test_drift_on_real_corpora(corpora, trained_on, batch, fired):
    splits = [read_records(corpora / trained_on / f"{s}.jsonl.gz") for s in ("train", "validation")]
    sample = BatchSample()
    list(sample.sampling(read_corpus(corpora / batch / "test.jsonl.gz")))
    assert measure_drift(training_profile(*splits), sample.excerpts, Drift()).fired == fired
