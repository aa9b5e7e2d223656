"""The main job, on the real Prefect, DVC, Great Expectations, Optuna and MLflow."""

import json
import os
import shutil
import subprocess
import sysconfig
from dataclasses import replace
from pathlib import Path

import pytest
from mlflow.utils.file_utils import local_file_uri_to_path

from commands import refusal, report
from gistmill import GistmillError
from gistmill.corpus import read_records
from gistmill.methods.lexrank import LexRank
from gistmill.selection import Offer
from gistmill_flows import champions, retrain
from gistmill_flows.workspace import Workspace
from gistmill_registry.versions.models import Models
from gistmill_registry.versions.tags import list_versions
from stories import stories, write_jsonl


def write_corpus(folder, key_at=3, train=20):
    for split, count, start in (("train", train, 0), ("validation", 10, 100), ("test", 25, 200)):
        write_jsonl(folder / f"{split}.jsonl", stories(count, key_at, start))
    return folder


def test_the_life_of_a_model(prefect, tmp_path):
    corpus, workspace = write_corpus(tmp_path / "news", key_at=1), tmp_path / "workspace"

    def again(method, trials):
        result = retrain(methods=[method], trials=trials, workspace=workspace)
        return result["version"], result["promoted"], result["champion"]

    first = report("retrain", corpus, "--methods", "lead", "--trials", 1, "--workspace", workspace)
    assert (first["name"], first["version"], first["promoted"]) == ("news", 1, True)
    assert again("lead", 1) == (1, False, 1), "nothing changed, so there is no new version"
    assert again("lead", 12) == (2, True, 2), "better"
    assert again("fuzzy", 30) == (3, True, 3), "better still"
    assert again("lead", 2) == (4, False, 3), "worse"
    assert again("fuzzy", 31) == (5, False, 3), "equal"

    assert "clearly worse" in refusal("promote", "news/4", cwd=workspace)
    assert [report("rollback", "news", cwd=workspace)["version"] for _ in range(2)] == [2, 1]
    assert again("fuzzy", 32) == (6, False, 1), "paused"
    listed = report("models", "news", cwd=workspace)
    aliases = {row["version"]: row["aliases"] for row in listed if row["aliases"]}
    assert (aliases, listed[0]["paused"]) == ({1: ["champion"], 6: ["challenger"]}, True)

    champions.promote("news", 2, workspace=workspace)
    assert again("fuzzy", 32) == (6, True, 6), "a person ended the pause"
    moves = [(move["action"], move["to"]) for move in report("history", "news", cwd=workspace)]
    assert moves == [
        *(("retrain", version) for version in (1, 2, 3)),
        *(("rollback", 2), ("rollback", 1), ("promote", 2), ("retrain", 6)),
    ]


def test_lead_takes_the_place_and_a_crashed_method_is_tried_again(
    prefect, tmp_path, monkeypatch, caplog
):
    corpus = write_corpus(tmp_path / "news", key_at=0)
    options = {"methods": ["lexrank", "fuzzy"], "trials": 1, "sentences": 1, "workspace": tmp_path}
    with monkeypatch.context() as patch:
        patch.setattr(LexRank, "analyse", lambda *_: 1 / 0)
        patch.setattr("gistmill.methods.fuzzy.Fuzzy.offer", classmethod(last_sentence))
        first = retrain(corpus, **options)
    assert "lead takes its place" in first["reason"]
    assert (first["version"], first["champion"]) == (2, 2)
    assert "ZeroDivisionError" in first["leaderboard"][-1]["error"]
    assert "lambda *_: 1 / 0" in caplog.text, "the traceback is in the flow's log"
    store = Workspace(tmp_path).ensure_store()
    loser, lead = list_versions(store, "news")
    assert (lead.test["objective"], lead.verdict) == (100, first["reason"])
    assert loser.test["objective"] < 100
    [failed] = [
        r for r in store.runs(store.ensure_experiment("news"), {}) if r.info.status == "FAILED"
    ]
    assert "ZeroDivisionError" in failed.data.tags["error"]

    second = retrain(**options)
    assert (second["skipped"], second["run_id"]) == (False, first["run_id"])
    assert not any("error" in line for line in second["leaderboard"])
    assert Workspace(tmp_path).settings().datasets["news"].sentences == 1


def last_sentence(cls, source, analysis, params, length):
    return Offer(analysis[:, 0], [len(source) - 1])


def test_a_model_leads_back_to_what_made_it(sample):
    store = Workspace(sample).ensure_store()
    version = Models(store).version("sample", 1)
    run = store.client.get_run(version.run_id)
    [dataset] = report("datasets", cwd=sample)
    assert run.data.params["dataset"] == f"sample/{dataset['version']}"
    assert run.inputs.dataset_inputs[0].dataset.digest == dataset["version"]
    assert {"seed", "code_version", "a1", "mmr_lambda", "length"} <= run.data.params.keys()
    assert {"validation_rouge1", "validation_rougeL"} <= run.data.metrics.keys()
    trial, _, _ = store.runs(run.info.experiment_id, {"mlflow.parentRunId": run.info.run_id})
    assert trial.info.run_name == f"{trial.data.metrics['tuning_objective']:.2f} fuzzy trial 2"
    assert trial.data.params["dataset"] == run.data.params["dataset"]
    assert store.client.get_parent_run(run.info.run_id).data.metrics["test_objective"] > 0


@pytest.mark.slow
def test_data_versions_are_kept_and_bad_data_stops_the_flow(prefect, tmp_path):
    corpus = write_corpus(tmp_path / "data" / "news")
    options = {"methods": ["lead"], "trials": 1, "workspace": tmp_path}
    first = retrain(corpus, promote=False, **options)
    assert (first["promoted"], first["champion"]) == (False, None)

    write_corpus(corpus, train=24)
    moved = shutil.copytree(tmp_path, tmp_path.with_name("chuyển 100% đi"))
    shutil.rmtree(tmp_path)
    options["workspace"] = moved
    second = retrain(**options)
    assert (second["champion"], second["dataset"] != first["dataset"]) == (2, True)

    swapped = [replace(r, documents=r.references, references=r.documents) for r in stories(40)]
    write_jsonl(moved / "data" / "news" / "train.jsonl", swapped)
    with pytest.raises(GistmillError, match=r"(?s)swapped.*train\.jsonl, line 1 \(id story-0\)"):
        retrain(**options)
    assert Models(Workspace(moved).ensure_store()).aliases("news") == {
        "champion": 2,
        "challenger": 2,
    }

    write_corpus(moved / "data" / "news")
    path = f"{sysconfig.get_path('scripts')}:{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "DVC_SITE_CACHE_DIR": str(moved / ".gistmill" / "dvc")}
    for command in (["repro", "--force"], ["gc", "--workspace", "--force"]):
        subprocess.run(["dvc", *command], cwd=moved, env=env, check=True, capture_output=True)
    assert json.loads((moved / ".gistmill/data/news/validation.json").read_text())["passed"]
    shutil.rmtree(moved / ".gistmill" / "datasets" / "news" / second["dataset"])
    report("datasets", "news", second["dataset"], "--out", "back", cwd=moved)
    assert set(read_records(moved / "back" / "train.jsonl")) == set(stories(24, 3))
    assert not tmp_path.exists()


def test_a_bad_request_writes_nothing(tmp_path):
    corpus = write_corpus(tmp_path / "news")
    (empty := tmp_path / "empty").mkdir()
    assert "needs a CORPUS" in refusal("retrain", "--name", "nwes", cwd=empty)
    assert "doesn't exist" in refusal("retrain", "missing.csv", cwd=empty)
    assert "'fuzzy'" in refusal("retrain", corpus, "--methods", "fuzy", cwd=empty)
    assert "letters, digits" in refusal("retrain", corpus, "--name", "a; b", cwd=empty)
    (table := tmp_path / "desk.csv").write_text("Story,Blurb\nRain fell. It stopped.,Rain fell.\n")
    assert "--text-column" in refusal("retrain", table, cwd=empty)
    unnamed = refusal("retrain", table, "--text-column", "story", cwd=empty)
    assert "'Story', 'Blurb'. Name it with --summary-column" in unnamed
    assert "no gistmill workspace" in refusal("models", cwd=empty)
    assert "gistmill promote news 2" in refusal("promote", "news", cwd=empty)
    assert not list(empty.iterdir())
    (empty / "params.yaml").write_text("rate: 0.1\n")
    assert "another project's params.yaml" in refusal("retrain", corpus, cwd=empty)
    (empty / "params.yaml").rename(empty / "dvc.yaml")
    assert "another project's dvc.yaml" in refusal("retrain", corpus, cwd=empty)
    assert [path.name for path in empty.iterdir()] == ["dvc.yaml"]


@pytest.mark.slow
def test_a_retrain_recovers_from_what_a_crash_leaves(workspace, tmp_path, monkeypatch):
    def die(*_):
        raise MemoryError

    params = (workspace / "params.yaml").read_text().replace("margin: 0.0", "margin: -100")
    (workspace / "params.yaml").write_text(params)
    (workspace / "dvc.lock").write_text("")
    (workspace / ".dvc" / "tmp" / "rwlock").write_text("")
    with pytest.raises(GistmillError, match="no rows"):
        retrain(write_jsonl(tmp_path / "none.jsonl", []), "sample", workspace=workspace)
    assert (workspace / "params.yaml").read_text() == params

    options = {"methods": ["lead"], "trials": 1, "workspace": workspace}
    source = Models(Workspace(workspace).ensure_store()).version("sample", 1).source
    seen = Path(local_file_uri_to_path(source), "seen.txt")
    hidden = seen.rename(tmp_path / "seen.txt")
    assert "sample/1 doesn't load" in retrain(**options)["reason"]
    hidden.rename(seen)
    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr("gistmill_flows.training.flow.conclude", die)
        retrain(**options)
    result = retrain(**options)
    assert (result["version"], result["promoted"], "clear win" in result["reason"]) == (
        2,
        True,
        True,
    )
