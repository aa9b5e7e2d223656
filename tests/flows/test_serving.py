"""Models outside the flows: exported, served and pruned."""

import json
import re
import shutil
from pathlib import Path

import httpx
import pytest

import gistmill
from commands import eventually, refusal, report
from gistmill_flows import champions, retrain
from gistmill_flows.data.versions import list_datasets
from gistmill_flows.runtime.processes import child_process
from gistmill_flows.workspace import Workspace
from gistmill_registry.versions.loading import load_version
from gistmill_registry.versions.models import Models
from services import answers, free_port
from stories import stories, write_jsonl

DOCS = Path(__file__).parents[2] / "docs"
TEXT = "A storm closed the harbour on Friday. Ferries resume on Monday. Nobody was hurt."


def champion(workspace):
    return load_version(Workspace(workspace).ensure_store(), "sample", 1).summarizer


def test_an_export_works_alone(workspace, tmp_path):
    expected = champion(workspace).summarize(TEXT)
    report("export", "sample", tmp_path / "model", cwd=workspace)
    assert "not empty" in refusal("export", "sample", tmp_path / "model", cwd=workspace)
    shutil.rmtree(workspace)
    assert gistmill.load(tmp_path / "model").summarize(TEXT) == expected
    row = report("summarize", "--model", "model", stdin=TEXT, cwd=tmp_path)
    assert (row["summary"], row["model"], row["version"]) == (expected, "sample", 1)


def test_mlflow_serves_a_version(sample):
    port, whole = str(free_port()), champion(sample).summarize(TEXT)
    arguments = "models", "serve", "-m", "models:/sample/1", "--env-manager", "local", "-p", port
    with child_process("mlflow", arguments, {}, cwd=sample):
        eventually(lambda: answers(f"http://127.0.0.1:{port}/ping"))
        url = f"http://127.0.0.1:{port}/invocations"
        body = {"dataframe_records": [{"text": TEXT}, {"text": " "}], "params": {"sentences": 2}}
        good, empty = httpx.post(url, json=body).json()["predictions"]
        example = next((sample / ".gistmill" / "artifacts").rglob("serving_input_example.json"))
        documented = re.search(
            r"invocations --json '(.*)'", (DOCS / "serving.md").read_text("utf-8")
        )[1]
        for text in (example.read_text(), documented):
            assert httpx.post(url, json=json.loads(text)).json()["predictions"][0]["summary"]
        rows = [{"id": 7, "text": TEXT}, {"id": "b", "documents": [TEXT]}, {"text": TEXT}]
        for key in ("inputs", "dataframe_records"):
            for batch in (rows, rows[::2]):
                answered = httpx.post(url, json={key: batch}).json()["predictions"]
                assert [row["summary"] for row in answered] == [whole] * len(batch)
                assert answered[0]["id"] == "7"
        table = httpx.post(
            url, content=f"id,text\n007,{TEXT}\n", headers={"Content-Type": "text/csv"}
        )
        assert [(row["id"], row["summary"]) for row in table.json()["predictions"]] == [
            ("007", whole)
        ]
        refused = httpx.post(url, json=body | {"params": {"sentences": 1, "words": 9}})
    assert (refused.status_code, "only one length" in refused.text) == (400, True)
    assert good["summary"] == champion(sample).summarize(TEXT, sentences=2)
    assert "no text" in empty["error"]
    assert {(row["model"], row["version"]) for row in (good, empty)} == {("sample", 1)}


@pytest.mark.slow
def test_prune_keeps_what_an_alias_or_a_rollback_needs(workspace, tmp_path):
    options = {
        "name": "sample",
        "methods": ["lead"],
        "trials": 1,
        "promote": False,
        "workspace": workspace,
    }
    corpora = [write_jsonl(tmp_path / f"{size}.jsonl", stories(size)) for size in (40, 50)]
    unneeded, _ = (retrain(corpus, **options) for corpus in corpora)
    champions.promote("sample", 3, force=True, reason="a trial", workspace=workspace)
    models = Models(Workspace(workspace).ensure_store())
    [plan] = report("prune", cwd=workspace)
    assert (plan["versions"], plan["datasets"]) == ([2], [unneeded["dataset"]])
    assert list(models.versions("sample")) == [1, 2, 3]
    report("prune", "--yes", cwd=workspace)
    assert list(models.versions("sample")) == [1, 3]
    assert champions.rollback("sample", workspace=workspace).after == 1
    for dataset in (kept := list_datasets(Workspace(workspace))):
        shutil.rmtree(dataset.folder)
        dataset.check_out()
        assert dataset.records("test")
    assert len(kept) == 2
    assert load_version(models.store, "sample", retrain(corpora[0], **options)["version"]).seen
