"""What each release stored still opens. tests/stored/make.py makes the archives."""

import json
import os
import shutil
import tarfile
from pathlib import Path

import pytest
from prefect import get_client
from prefect.flow_engine import load_flow, run_flow

import gistmill
from gistmill.corpus import read_records
from gistmill_flows import champions, retrain
from gistmill_flows.data.versions import current_dataset
from gistmill_flows.models.history import history_rows
from gistmill_flows.team.schedules import unschedule
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.bundled import SAMPLE
from gistmill_flows.workspace.settings import FORMAT
from gistmill_registry.champion.moves import reconcile_history
from stories import wire_copy, write_jsonl

STORED = Path(__file__).parents[1] / "stored"


def unpacked(number, folder):
    with tarfile.open(STORED / f"format-{number}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(params=range(1, FORMAT + 1))
def stored(request, tmp_path):
    return unpacked(request.param, tmp_path)


def test_models_give_the_summaries_that_they_gave(stored):
    for method, expected in json.loads((stored / "expected.json").read_text()).items():
        model = gistmill.load(stored / method)
        assert {text: model.summarize(text) for text in expected} == expected


def test_a_workspace_opens_whole_and_goes_on(prefect, stored):
    workspace = stored / "workspace"
    history = reconcile_history(Workspace.open(workspace).ensure_store(), "sample")
    assert ([move.after for move in history.moves], history.paused) == ([1, 2, 1], True)
    assert "on 30 test texts" in champions.compare("sample", 1, 2, workspace=workspace)["reason"]
    result = retrain(methods=["lead"], trials=2, workspace=workspace)
    assert (result["version"], result["test"]["stories"]) == (3, 30)
    assert Workspace.open(workspace).settings().gistmill_format == FORMAT


@pytest.mark.parametrize("number", range(2, FORMAT + 1))
def test_a_stored_label_is_trained_on_and_a_forgotten_record_stays_out(prefect, number, tmp_path):
    workspace = Workspace.open(unpacked(number, tmp_path) / "workspace")
    corrected, forgotten = read_records(SAMPLE / "train.jsonl")[-2:]
    [receipt] = [row for row in history_rows(workspace, "sample") if row["action"] == "forget"]
    assert receipt["ids"] == [forgotten.id]
    retrain(SAMPLE, "sample", methods=["lead"], trials=1, workspace=workspace.root)
    train = read_records(current_dataset(workspace, "sample").folder / "train.jsonl")
    references = {record.id: record.references for record in train}
    assert references[corrected.id] == ("An editor wrote this.",)
    assert forgotten.id not in references


def test_the_gate_leaves_out_copies_of_what_a_stored_champion_saw(prefect, stored):
    corpus = shutil.copytree(SAMPLE, stored / "corpus")
    moved = [wire_copy(record) for record in read_records(corpus / "train.jsonl")[:10]]
    write_jsonl(corpus / "train.jsonl", read_records(corpus / "train.jsonl")[10:])
    write_jsonl(corpus / "test.jsonl", [*read_records(corpus / "test.jsonl"), *moved])
    result = retrain(corpus, "sample", methods=["lead"], trials=1, workspace=stored / "workspace")
    assert result["test"]["stories"] == 30


@pytest.mark.parametrize("flow", ["retrain", "watch"])
def test_a_schedule_of_the_first_release_still_runs(workspace, monkeypatch, flow):
    """The file has the deployments that `gistmill schedule --on-change` stored in Prefect."""
    deployment = json.loads((STORED / "schedules-0.1.0.json").read_text())[flow]
    fields = deployment["parameter_openapi_schema"]["properties"]
    # A run that is started from Prefect's UI has every parameter.
    defaults = {name: field["default"] for name, field in fields.items() if "default" in field}
    with get_client(sync_client=True) as client:
        stored_id = client.create_deployment(client.create_flow_from_name(flow), **deployment)
        queued = client.create_flow_run_from_deployment(stored_id, parameters=defaults)
        loaded = load_flow(queued)  # as a worker does
    settings = (workspace / "params.yaml").read_text().replace("trials: 60", "trials: 3")
    (workspace / "params.yaml").write_text(settings.replace("methods: [", "methods: [fuzzy]  # "))
    for file in (workspace / ".gistmill" / "sample").iterdir():
        os.utime(file, (0, 0))  # or the watch would wait for it to stop changing
    monkeypatch.setenv("GISTMILL_WORKSPACE", str(workspace))
    try:
        result = run_flow(loaded, flow_run=queued)
    finally:
        unschedule("sample")
    assert (result["name"], result["champion"], result["skipped"]) == ("sample", 1, True)
    now = loaded.parameters.properties
    assert all(field.items() <= now[name].items() for name, field in fields.items())
