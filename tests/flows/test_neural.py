"""A network goes the whole way: tuned, logged, registered, moved and scored."""

import shutil
import subprocess
import sys

from ruamel.yaml import YAML

from commands import report
from encoders import tiny_encoder
from gistmill_flows import retrain
from gistmill_flows.workspace import Workspace
from stories import read_jsonl, stories, write_jsonl


def test_hybrid_becomes_champion_and_outlives_its_encoders_folder(sample, tmp_path, monkeypatch):
    monkeypatch.setenv("GISTMILL_CACHE", str(tmp_path / "cache"))
    corpus, workspace = tmp_path / "news", shutil.copytree(sample, tmp_path / "workspace")
    for split, count, start in (("train", 40, 0), ("validation", 10, 100), ("test", 25, 200)):
        write_jsonl(corpus / f"{split}.jsonl", stories(count, key_at=3, start=start))
    encoder, settings = tiny_encoder(tmp_path / "encoder"), YAML().load(workspace / "params.yaml")
    settings["methods"] = {"hybrid": {"encoder": encoder, "hidden": 16, "batch": 2, "epochs": 4}}
    YAML().dump(settings, workspace / "params.yaml")

    result = retrain(corpus, methods=["hybrid"], trials=2, workspace=workspace)
    assert result["promoted"]
    [run] = [line["run_id"] for line in result["leaderboard"] if line["method"] == "hybrid"]
    client = Workspace(workspace).ensure_store().client
    curve = [point.value for point in client.get_metric_history(run, "validation_loss")]
    assert len(curve) == 4 and curve[-1] < curve[0]

    shutil.rmtree(encoder)
    moved, out = workspace.rename(tmp_path / "moved"), tmp_path / "out.jsonl"
    report("score", corpus / "test.jsonl", "--model", "news", "--out", out, cwd=moved)
    expected = [record.references[0] for record in stories(25, key_at=3, start=200)]
    assert [row["summary"] for row in read_jsonl(out)] == expected


def test_without_the_extra_a_retrain_of_networks_is_refused_before_it_writes(tmp_path):
    program = """
import runpy, sys
sys.modules.update(torch=None)
runpy.run_module("gistmill_flows", run_name="__main__")
"""
    command = [sys.executable, "-c", program, "retrain", "--methods", "deepgist,rbm"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert "pip install '.[neural]'" in done.stderr
    assert not [*tmp_path.iterdir()]
