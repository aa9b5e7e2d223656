"""Only a transient error is retried, or answered with "run the command again"."""

import errno
import sqlite3

import httpx
import optuna
import pytest
import sqlalchemy
from mlflow import MlflowClient

from gistmill_flows.runtime.errors import explain, is_transient
from services import free_port


def caught(action, *arguments, **options):
    with pytest.raises(Exception) as raised:
        action(*arguments, **options)
    return raised.value


def status(code):
    return caught(httpx.Response(code, request=httpx.Request("GET", "/")).raise_for_status)


def query(path, sql):
    with sqlalchemy.create_engine(f"sqlite:///{path}?timeout=0").connect() as connection:
        connection.exec_driver_sql(sql)


def test_transient_errors(tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
    down = f"127.0.0.1:{free_port()}"
    holder = sqlite3.connect(tmp_path / "a.db")
    holder.execute("BEGIN EXCLUSIVE")
    for error in (
        caught(MlflowClient(f"http://{down}").search_experiments),
        caught(optuna.storages.RDBStorage, f"postgresql+psycopg://{down}/optuna"),
        caught(httpx.get, f"http://{down}"),
        caught(query, tmp_path / "a.db", "CREATE TABLE t (n)"),
        status(503),
        OSError(errno.ENOSPC, "No space left on device"),
    ):
        assert is_transient(error), repr(error)
        assert "run the command again" in explain(error)
    holder.close()


def test_permanent_errors(sample, tmp_path):
    (tmp_path / "damaged.db").write_text("no database" * 100)
    optuna.create_study(storage=(storage := optuna.storages.InMemoryStorage()), study_name="a")
    for error in (
        caught(MlflowClient(f"sqlite:///{sample}/mlflow.db").get_run, "missing"),
        caught(optuna.create_study, storage=storage, study_name="a"),
        caught(query, tmp_path / "a.db", "SELECT n FROM missing"),
        caught(query, tmp_path / "damaged.db", "SELECT n FROM t"),
        caught((tmp_path / "missing").read_text),
        status(401),
    ):
        assert not is_transient(error), repr(error)
        assert "again" not in explain(error)
    assert explain(KeyError("a bug")) is None
