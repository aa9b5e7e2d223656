"""Ceilings in characters, flags, kept columns and `text.drop`, through the commands."""

import csv
import json

import mlflow
import pandas as pd
import pytest

from commands import refusal, report, run
from gistmill import GistmillError
from gistmill_flows import score
from stories import read_jsonl, write_jsonl

pytestmark = pytest.mark.usefixtures("prefect")

STORY = "Floods closed the river port on Friday. Barges will wait upstream until May."


def test_kept_columns_and_flags_reach_every_format(tmp_path):
    rows = [
        {"id": "a", "text": STORY, "URL": "=river", "tags": ["port", "lũ"]},
        {"id": "b", "text": " ", "URL": "007"},
    ]
    corpus, options = write_jsonl(tmp_path / "in.jsonl", rows), {"max_errors": 0.5, "chars": 20}
    for name in ("out.jsonl", "out.csv", "out.csv", "out.parquet"):
        score(corpus, tmp_path / name, method="lead", keep=["url", "tags"], **options)
    good, bad = read_jsonl(tmp_path / "out.jsonl")
    assert (good["summary"], good["flags"]) == ("Floods closed the…", ["cut"])
    assert (good["url"], json.loads(good["tags"])) == ("=river", ["port", "lũ"])
    assert (bad["url"], bad["tags"], "error" in bad) == ("007", None, True)
    first, _ = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert (first["url"], first["flags"]) == ("'=river", '["cut"]')
    table = pd.read_parquet(tmp_path / "out.parquet")
    assert ([*table["url"]], [*table["flags"][0]]) == (["=river", "007"], ["cut"])


@pytest.mark.parametrize(("column", "message"), [("ulr", "url"), ("Summary", "has such a column")])
def test_a_column_that_cannot_be_kept_is_named(tmp_path, column, message):
    corpus = write_jsonl(tmp_path / "in.jsonl", [{"text": STORY, "url": "a", "summary": "b"}])
    with pytest.raises(GistmillError, match=message):
        score(corpus, tmp_path / "out.jsonl", method="lead", keep=[column])
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]


def test_a_model_keeps_its_ceiling_and_its_patterns(workspace, monkeypatch):
    params, text = workspace / "params.yaml", f"Quayside desk | {STORY}"
    settings = params.read_text()
    params.write_text(settings.replace("drop: []", "drop: ['(']"))
    assert "text.drop: '(' is no regular expression" in refusal("retrain", cwd=workspace)

    params.write_text(settings.replace("drop: []", "drop: ['^Quayside desk']"))
    untrained = run("summarize", "--chars", 45, cwd=workspace, stdin=text)
    assert untrained.stdout == "Floods closed the river port on Friday.\n"
    assert untrained.stderr == "This is untrained gist. For your own, add --model: sample.\n"
    done = report("retrain", "--chars", 50, "--methods", "lead", "--trials", 1, cwd=workspace)

    params.write_text(params.read_text().replace("^Quayside desk", "^Another desk"))
    version = f"sample/{done['version']}"
    row = report("summarize", "--model", version, "--sentences", 2, cwd=workspace, stdin=text)
    assert (done["promoted"], done["champion"]) == (True, done["version"])
    assert row["summary"] == STORY
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{workspace}/mlflow.db")
    served = mlflow.pyfunc.load_model(f"models:/{version}").predict([{"text": text}], {"chars": 20})
    assert (len(served["summary"][0]) <= 20, served["flags"][0][0]) == (True, "cut")
