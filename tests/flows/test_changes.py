"""A retrain notices each change: of the corpus, the champion or the length."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from gistmill import GistmillError
from gistmill.length import Length
from gistmill_flows import champions, retrain
from gistmill_flows.data import ingest
from gistmill_flows.data.dvc import DataRefused
from gistmill_flows.data.known_stories import KnownStories
from gistmill_flows.data.labels.store import LabelStore
from gistmill_flows.data.pipeline import version_data
from gistmill_flows.data.versions import DatasetVersion
from gistmill_flows.runtime.errors import TransientError
from gistmill_flows.team.watch import watch
from gistmill_flows.training import flow
from gistmill_flows.training.arguments import RetrainArguments
from gistmill_flows.training.request import RetrainRequest
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.params_file import remember
from gistmill_flows.workspace.settings import Dataset, Settings
from gistmill_registry.versions.loading import load_reference
from gistmill_registry.versions.reference import ModelReference
from stories import stories, story, write_jsonl

pytestmark = pytest.mark.usefixtures("prefect")


def served(workspace, name):
    return load_reference(Workspace(workspace).ensure_store(), ModelReference(name)).summarizer


@pytest.mark.slow
def test_an_unrelated_corpus_needs_a_name_and_a_verdict_holds_only_for_its_champion(tmp_path):
    first = write_jsonl(tmp_path / "news.a.jsonl", stories(150, key_at=0))
    other = write_jsonl(tmp_path / "news.b.jsonl", stories(150, key_at=2, start=500))
    options = {"methods": ["lead"], "trials": 5, "workspace": tmp_path / "desk"}
    assert retrain(first, **options)["champion"] == 1
    with pytest.raises(GistmillError, match=r"shares no text .* --name news"):
        retrain(other, **options)
    assert Workspace(tmp_path / "desk").settings().datasets["news"].corpus == str(first)
    assert retrain(other, "news", **options)["champion"] == 2
    again = retrain(first, "news", **options)
    assert (again["skipped"], again["version"], again["champion"]) == (False, 1, 1)

    champions.promote("news", 2, force=True, reason="it reads better", workspace=tmp_path / "desk")
    moved = shutil.copy(first, tmp_path / "news.c.jsonl")
    held = retrain(moved, **options)
    assert (held["champion"], "Held: a person replaced it" in held["reason"]) == (2, True)
    shutil.rmtree(tmp_path / "desk" / ".gistmill" / "reports")
    last = retrain(**options)
    assert (last["skipped"], Path(last["report"]).exists()) == (True, True)


def test_a_renamed_model_keeps_its_data_and_its_old_name_starts_anew(workspace, tmp_path):
    store = Workspace(workspace).ensure_store()
    store.client.rename_registered_model("sample", "daily")
    other = write_jsonl(tmp_path / "other.jsonl", stories(60))
    retrain(other, "sample", methods=["lead"], trials=1, workspace=workspace)
    assert "on 30 test texts" in champions.compare("daily", 1, 1, workspace=workspace)["reason"]
    first = workspace / ".gistmill" / "sample"
    again = retrain(first, "sample", methods=["fuzzy"], trials=3, workspace=workspace)
    assert (again["skipped"], again["version"]) == (False, 2)


def test_the_champion_serves_at_the_length_that_was_asked_for(tmp_path):
    corpus = write_jsonl(tmp_path / "news.jsonl", stories(150, key_at=1))
    options = {"methods": ["lead"], "trials": 5, "workspace": tmp_path}
    retrain(corpus, **options)
    own = served(tmp_path, "news").length

    held = retrain(words=8, promote=False, **options)
    assert (held["version"], held["champion"], "promote news 3" in held["reason"]) == (3, 1, True)
    tie = retrain(**options)
    assert (tie["version"], tie["promoted"], tie["champion"]) == (3, True, 3)
    assert len(served(tmp_path, "news").summarize(story(999).documents).split()) <= 8

    remember(tmp_path / "params.yaml", "news", Dataset(corpus="news.jsonl"))
    back = retrain(**options)
    assert (back["skipped"], back["champion"], served(tmp_path, "news").length) == (False, 1, own)
    champions.rollback("news", workspace=tmp_path)
    assert served(tmp_path, "news").length == Length("words", 8)


@pytest.mark.filterwarnings("ignore:.*without a flow run id")
def test_a_changed_corpus_is_read_again_though_dvc_sees_no_change(tmp_path):
    def records():
        arguments = RetrainArguments(tmp_path / "latest", "news", workspace=tmp_path / "desk")
        request = RetrainRequest.build(arguments)
        request.workspace.create()
        dataset = version_data(request.workspace, "news", request.dataset).dataset
        dataset.check_out()
        return {r.id for split in ("train", "validation", "test") for r in dataset.records(split)}

    for name in ("may", "june"):
        write_jsonl(tmp_path / name / "news.jsonl", stories(40, start=100))
        (tmp_path / name / ".dvc").mkdir()  # DVC looks into no other DVC repository
    extra = write_jsonl(tmp_path / "wire" / "news.jsonl", [replace(story(1), id="old")])
    (tmp_path / "june" / "wire").symlink_to(extra.parent)
    (link := tmp_path / "latest").symlink_to("may")
    assert len(records()) == 40
    link.unlink()
    link.symlink_to("june")
    assert Workspace(tmp_path / "desk").settings().datasets["news"].corpus == str(link)
    assert "old" in records()
    before = extra.stat()
    write_jsonl(extra, [replace(story(1), id="new")])
    os.utime(extra, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "new" in records()


def test_a_corpus_that_changes_while_it_is_read_makes_no_version(tmp_path, monkeypatch):
    corpus, read = write_jsonl(tmp_path / "news.jsonl", stories(5)), ingest.read_corpus

    def replaced_meanwhile(*arguments):
        yield from read(*arguments)
        write_jsonl(corpus, stories(6))

    monkeypatch.setattr(ingest, "read_corpus", replaced_meanwhile)
    with pytest.raises(TransientError, match="changed while"):
        labels = LabelStore(Workspace(tmp_path), "news")
        ingest.ingest(
            corpus, labels, Dataset(corpus=""), Settings(), KnownStories(), tmp_path / "out"
        )
    assert list(tmp_path.iterdir()) == [corpus]


def test_a_damaged_copy_of_a_dataset_is_restored_and_a_whole_one_needs_no_cache(workspace):
    version = (workspace / ".gistmill" / "datasets" / "sample" / "current").read_text()
    dataset = DatasetVersion(Workspace(workspace), "sample", version)
    records = dataset.records("test")
    (dataset.folder / "test.jsonl").write_text("")
    dataset.check_out()
    shutil.rmtree(workspace / ".dvc" / "cache")
    dataset.check_out()
    assert dataset.records("test") == records


@pytest.mark.parametrize(
    ("outcome", "retrains"),
    [
        ({"leaderboard": [{"method": "lead"}]}, 1),
        (DataRefused("Validation failed."), 1),
        ({"leaderboard": [{"method": "lead"}, {"method": "gist", "error": "It is down."}]}, 2),
        (GistmillError("No method finished."), 2),
    ],
)
def test_a_watch_tries_a_failed_retrain_again_and_then_waits(
    workspace, monkeypatch, outcome, retrains
):
    def run(name):
        calls.append(name)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    calls = []
    monkeypatch.setenv("GISTMILL_WORKSPACE", str(workspace))
    monkeypatch.setattr(flow.retrain, "run_as_subflow", run)
    for file in (workspace / ".gistmill" / "sample").iterdir():
        os.utime(file, (0, 0))
    for _ in range(3):
        watch("sample", return_state=True)
    assert len(calls) == retrains
    settings = (workspace / "params.yaml").read_text()
    (workspace / "params.yaml").write_text(settings.replace("set_aside: 0.1", "set_aside: 0.5"))
    watch("sample", return_state=True)
    assert len(calls) == retrains + 1
