"""The same flows on PostgreSQL, an MLflow server, a Prefect server and S3."""

import os
import shutil
import subprocess
import tarfile
import threading
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import httpx
import optuna
import pytest
from prefect.settings import PREFECT_API_URL, temporary_settings

from backups import back_up, open_bucket, restore
from commands import eventually, refusal, report, started
from gistmill.length import Length
from gistmill_flows import champions, feedback, forget, label, retrain
from gistmill_flows.data.labels.sharing import share_labels
from gistmill_flows.data.labels.store import LabelStore
from gistmill_flows.models.history import history_rows
from gistmill_flows.models.pruning import prune
from gistmill_flows.runtime.pools import live_workers
from gistmill_flows.team.migration import migrate
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.bundled import SAMPLE
from gistmill_flows.workspace.shared_lock import shared_lock
from gistmill_registry.copying import copy_model
from gistmill_registry.judging.rules import Rules
from gistmill_registry.versions.loading import load_profile
from gistmill_registry.versions.registering import register_changed
from gistmill_registry.versions.tags import list_versions
from labelled import add_labels, bare, named
from marked import IDS, MARKER, files_with_marker, write_corpus
from services import PASSWORD, add_remote, free_port, program, team_servers
from stories import stories, write_jsonl
from teachers import mock_teacher

pytestmark = pytest.mark.slow

PATHS = str(Path(__file__).parents[1] / "plugin"), os.environ.get("PYTHONPATH")
PLUGIN = {"PYTHONPATH": os.pathsep.join(filter(None, PATHS))}


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    with team_servers(tmp_path_factory.mktemp("servers")) as settings:
        yield settings


@pytest.fixture
def team_prefect(team):
    with temporary_settings({PREFECT_API_URL: team["PREFECT_API_URL"]}):
        yield


def colleague(folder):
    Workspace(folder).create()
    add_remote(folder)
    return folder


def test_a_laptop_moves_to_the_servers(team, workspace, tmp_path):
    for trials in (1, 2):
        retrain(methods=["lead"], trials=trials, workspace=workspace)
    champions.promote("sample", 3, force=True, reason="a trial", workspace=workspace)
    prune(Workspace(workspace), None, 0, delete=True)
    before = report("history", "sample", cwd=workspace)
    add_remote(workspace)
    report("migrate", cwd=workspace, env=team)

    other = {"cwd": colleague(tmp_path / "other"), "env": team}
    assert report("rollback", "sample", **other)["version"] == 1
    report("migrate", cwd=workspace, env=team)
    assert report("history", "sample", **other)[:-1] == before
    listed = report("models", "sample", **other)
    assert [(r["version"], r["aliases"]) for r in listed] == [
        (1, ["champion"]),
        (3, ["challenger"]),
    ]
    assert (
        listed[0]["created"]
        == list_versions(Workspace(workspace).ensure_store(), "sample")[0].created
    )
    assert "30 test texts" in refusal("promote", "sample", 3, **other)


def test_labels_move_to_the_servers_and_are_shared(team, prefect, tmp_path, monkeypatch):
    home, other = (named(colleague(tmp_path / each), bare(stories(9))) for each in "ab")
    add_labels(home.workspace.root, stories(3), "teacher")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", team["MLFLOW_TRACKING_URI"])
    assert migrate(home.workspace).labels == ["news"]
    fixes = write_jsonl(tmp_path / "fixes.jsonl", stories(2, start=3))
    feedback("news", fixes, workspace=other.workspace.root)
    with mock_teacher() as (url, heard):
        options = {"teacher": url, "teacher_model": "big-model", "limit": 4}
        label(name="news", workspace=other.workspace.root, **options)
    share_labels(home.labels)
    assert (len(heard), len(home.labels.read())) == (1, 6)
    assert home.labels.read() == other.labels.read()


def test_a_forgotten_record_leaves_the_servers_and_does_not_come_back(
    team, prefect, tmp_path, monkeypatch
):
    first, *_ = write_corpus(tmp_path / "takedown")
    home, other = (Workspace(colleague(tmp_path / each)) for each in "ab")
    for name, value in team.items():
        if name != "PREFECT_API_URL":
            monkeypatch.setenv(name, value)
    add_labels(other.root, [first, *stories(1)], "person", name="takedown")
    share_labels(their_labels := LabelStore(other, "takedown"))
    retrain(tmp_path / "takedown", methods=["fuzzy"], trials=1, workspace=home.root)
    champions.compare("takedown", 1, 2, workspace=other.root)
    assert files_with_marker(other.state / "datasets") and stored_with_marker(team)

    assert forget("takedown", IDS, yes=True, workspace=home.root)["models"] == [1, 2]
    share_labels(their_labels)
    assert (stored_with_marker(team), files_with_marker(home.root)) == ([], [])
    assert [each.id for each in their_labels.read()] == ["story-0"]
    forget("takedown", yes=True, workspace=other.root)
    assert files_with_marker(other.root) == []
    newcomer = Workspace(colleague(tmp_path / "c"))
    verdict = champions.compare("takedown", 1, 2, workspace=newcomer.root)["reason"]
    assert "on 22 test texts" in verdict
    assert history_rows(newcomer, "takedown")[-1]["ids"] == sorted(IDS)


def stored_with_marker(team):
    """Of the objects in S3, which are DVC's and MLflow's files, and of the databases."""
    bucket = open_bucket(team)
    contents = {each.key: each.get()["Body"].read() for each in bucket.objects.all()}
    server = team["GISTMILL_OPTUNA_STORAGE"].replace("+psycopg", "").rpartition("/")[0]
    for database in ("mlflow", "prefect", "optuna"):
        contents[database] = subprocess.check_output([program("pg_dump"), f"{server}/{database}"])
    return [name for name, content in contents.items() if MARKER.encode() in content.lower()]


def test_a_version_of_the_first_release_works_on_the_servers(team, tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).parents[1] / "stored" / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    home = Workspace(tmp_path / "workspace").ensure_store()
    home.client.rename_registered_model("sample", "first")
    for name, value in team.items():
        monkeypatch.setenv(name, value)
    copy_model(home, store := Workspace(tmp_path / "workspace").ensure_store(), "first")
    shorter = register_changed(store, "first", 1, Rules(length=Length("words", 9)).applied_to)
    assert load_profile(store, "first", shorter) == load_profile(home, "first", 1)
    assert load_profile(store, "first", 1)["vocabulary"]


def test_two_workers_share_a_study_and_outlive_a_death(team, team_prefect, tmp_path):
    (signals := tmp_path / "signals").mkdir()
    home, env = colleague(tmp_path / "home"), team | PLUGIN
    shutil.copytree(SAMPLE, home / "news")
    patience = {"PATIENT_SIGNALS": str(signals), "PREFECT_WORKER_HEARTBEAT_SECONDS": "5"}
    with ExitStack() as stack:
        workers = [
            stack.enter_context(
                started("worker", "--gpu", cwd=colleague(tmp_path / name), env=env | patience)
            )
            for name in ("a", "b")
        ]
        eventually(lambda: len(live_workers("gpu")) == 2)
        arguments = "retrain", "news", "--methods", "patient", "--trials", 6
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        job = stack.enter_context(started(*arguments, cwd=home, env=env, **pipes))
        eventually(lambda: job.poll() is not None or len(list(signals.iterdir())) == 2)
        workers[0].kill()
        workers[0].wait()
        (signals / "go").touch()
        output = job.communicate(timeout=600)[0]
    assert job.returncode == 0, output
    assert "on 2 of the gpu pool's workers" in output
    assert "The champion is now news/1" in output
    assert list((tmp_path / "b" / ".gistmill" / "datasets").glob("news/*/train.jsonl"))

    storage = team["GISTMILL_OPTUNA_STORAGE"]
    [name] = [name for name in optuna.get_all_study_names(storage) if "patient" in name]
    trials = optuna.load_study(study_name=name, storage=storage).trials
    slots = {
        s: [t.user_attrs["slot"] for t in trials if t.state.name == s] for s in ("COMPLETE", "FAIL")
    }
    assert sorted(slots["COMPLETE"]) == list(range(6))
    assert len(slots["FAIL"]) == 1

    logs = httpx.post(f"{team['PREFECT_API_URL']}/logs/filter", json={}).text
    assert "Tuning patient" in logs
    stored = [p.read_bytes() for p in (home / ".gistmill" / "reports").iterdir()]
    assert not any(PASSWORD.encode() in text for text in (output.encode(), logs.encode(), *stored))


def test_a_backup_is_restored_on_new_servers(team, tmp_path):
    home, backup = colleague(tmp_path / "home"), tmp_path / "backup"
    shutil.copytree(SAMPLE, home / "daily")
    before = {"cwd": home, "env": team}
    report("retrain", "daily", "--methods", "lead", "--trials", 1, **before)
    report("schedule", "daily", "--cron", "0 3 1 1 *", **before)
    history = report("history", "daily", **before)
    studies = optuna.get_all_study_names(team["GISTMILL_OPTUNA_STORAGE"])
    back_up(team, home, backup)
    shutil.rmtree(home)

    with team_servers(tmp_path / "servers", partial(restore, backup)) as new:
        after = {"cwd": backup / "workspace", "env": new}
        assert report("history", "daily", **after) == history
        # This needs the model's files and the test split, and both are only in the bucket.
        assert "30 test texts" in report("compare", "daily", 1, "champion", **after)["reason"]
        assert optuna.get_all_study_names(new["GISTMILL_OPTUNA_STORAGE"]) == studies != []
        deployments = httpx.post(f"{new['PREFECT_API_URL']}/deployments/filter", json={}).json()
        assert [s["schedule"]["cron"] for d in deployments for s in d["schedules"]] == ["0 3 1 1 *"]


def test_the_shared_lock_admits_one(team):
    inside, most = [], []

    def enter():
        with (
            temporary_settings({PREFECT_API_URL: team["PREFECT_API_URL"]}),
            shared_lock("test", ""),
        ):
            inside.append(None)
            threading.Event().wait(1)
            most.append(len(inside))
            inside.pop()

    threads = [threading.Thread(target=enter) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert most == [1, 1]


@pytest.mark.parametrize("server", ["MLFLOW_TRACKING_URI", "PREFECT_API_URL"])
def test_a_server_that_is_down_gets_a_message_without_the_password(sample, tmp_path, server):
    env = {server: f"http://team:{PASSWORD}@127.0.0.1:{free_port()}/api"}
    env["MLFLOW_HTTP_REQUEST_MAX_RETRIES"] = "0"
    arguments = "score", ".gistmill/sample/test.jsonl", "--out", tmp_path / "out.jsonl"
    message = refusal(*arguments, cwd=sample, env=env)
    assert "run the command again" in message
    api = os.environ["PREFECT_API_URL"]
    newest = {"logs": "TIMESTAMP_DESC", "flow_runs": "START_TIME_DESC"}
    login = tuple(os.environ["PREFECT_API_AUTH_STRING"].split(":"))
    stored = [
        httpx.post(f"{api}/{kind}/filter", json={"sort": by}, auth=login).raise_for_status().text
        for kind, by in newest.items()
    ]
    assert not any(PASSWORD in text for text in (message, *stored))
