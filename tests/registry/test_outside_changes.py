"""MLflow is shared: it holds other projects' things, and people change ours through its UI."""

import shutil
import subprocess
import sys

import pytest

from gistmill import GistmillError, Summarizer
from gistmill_registry.champion import promotion
from gistmill_registry.champion.moves import reconcile_history
from gistmill_registry.copying import copy_model
from gistmill_registry.judging.rules import Rules
from gistmill_registry.pruning import apply_pruning, plan_pruning
from gistmill_registry.store.runs import KIND, PARENT, TrackedRun
from gistmill_registry.versions.loading import load_version
from gistmill_registry.versions.models import Models
from gistmill_registry.versions.packaging import log_model
from gistmill_registry.versions.registering import register_run


def promote(store, *versions, name="news"):
    for version in versions:
        promotion.promote(store, name, version, list, Rules(), force=True, reason="a trial")


def prune(store, name):
    apply_pruning(store, plan_pruning(store, reconcile_history(store, name)))
    return list(Models(store).versions(name))


def trained(store, experiment, retrain="1"):
    run = TrackedRun.create(store, experiment, "lead", {KIND: "method", PARENT: retrain})
    log_model(run, Summarizer.untrained("lead"), [])
    return run


def collect_garbage(store, *experiments):
    for name in experiments:
        for run in store.runs(store.ensure_experiment(name), {}):
            store.client.delete_run(run.info.run_id)
    command = [sys.executable, "-m", "mlflow", "gc", "--backend-store-uri", store.uri]
    subprocess.run([*command, "--tracking-uri", store.uri], check=True, capture_output=True)


def test_another_projects_model_and_experiment_are_left_alone(store, tmp_path):
    theirs = store.client.create_experiment("fraud", (tmp_path / "theirs").as_uri())
    store.client.delete_experiment(theirs)
    store.client.create_registered_model("fraud")
    for _ in range(2):
        store.client.create_model_version("fraud", str(tmp_path))
    for action in (
        lambda: prune(store, "fraud"),
        lambda: promote(store, 1, name="fraud"),
        lambda: promotion.rollback(store, "fraud"),
        lambda: register_run(store, "fraud", trained(store, store.ensure_experiment("fraud")), {}),
    ):
        with pytest.raises(GistmillError, match="another project's"):
            action()
    assert len(store.client.search_model_versions("name = 'fraud'")) == 2
    assert store.client.get_experiment(theirs).lifecycle_stage == "deleted"
    assert not store.client.get_experiment_by_name("fraud.promotions")
    theirs = store.client.create_experiment("news.promotions", (tmp_path / "theirs").as_uri())
    promote(store, 1)
    assert (store.runs(theirs, {}), len(reconcile_history(store, "news").moves)) == ([], 1)


def test_history_follows_a_renamed_model(store, tmp_path, open_store):
    promote(store, 1, 2)
    store.client.rename_registered_model("news", "daily")
    promote(store, 3, name="daily")
    assert prune(store, "daily") == [1, 2, 3]
    assert promotion.rollback(store, "daily").after == 2
    copy_model(store, team := open_store(tmp_path / "team"), "daily")
    assert [move.after for move in reconcile_history(team, "daily").moves] == [1, 2, 3, 2]
    assert promotion.rollback(team, "daily").after == 1


def test_pruning_spares_the_files_that_another_model_uses(store):
    used, unused = (trained(store, store.ensure_experiment("news"), retrain) for retrain in "12")
    store.client.create_registered_model("live")
    store.client.create_model_version("live", f"{used.artifact_uri}/model", used.id)
    store.client.copy_model_version("models:/news/4", "live")
    source = Models(store).files_uri("news", 4)
    promote(store, 1)
    assert prune(store, "news") == [1]
    assert [bool(store.client.list_artifacts(run.id)) for run in (used, unused)] == [True, False]
    copies = store.client.search_logged_models([store.ensure_experiment("news")])
    assert {copy.artifact_location for copy in copies} == {
        Models(store).files_uri("news", 1),
        source,
    }


def test_versions_outlive_mlflow_gc(store, tmp_path, open_store):
    promote(store, 1, 2)
    older = trained(store, store.ensure_experiment("news"))  # as release 0.1.0 registered it
    store.client.create_model_version("news", f"{older.artifact_uri}/model", older.id)
    promote(store, 5)
    collect_garbage(store, "news", "news.promotions")
    with pytest.raises(GistmillError, match=r"news/5 doesn't load.*mlflow gc.*Nothing is pruned"):
        prune(store, "news")
    assert promotion.rollback(store, "news", to=2).after == 2
    assert prune(store, "news") == [1, 2, 5]
    assert load_version(store, "news", 1).summarizer.summarize("It loads.")


@pytest.mark.parametrize("made_by_release_0_1", [False, True])
def test_a_model_named_default_moves_with_its_workspace(
    tmp_path, open_store, monkeypatch, made_by_release_0_1
):
    (first := tmp_path / "first").mkdir()
    monkeypatch.chdir(first)
    store = open_store(first)
    if made_by_release_0_1:
        store.client.set_experiment_tag("0", "gistmill.dataset", "{}")
    register_run(store, "Default", trained(store, store.ensure_experiment("Default")), {})
    assert (first / "mlruns").exists() == made_by_release_0_1
    monkeypatch.chdir(tmp_path)
    moved = open_store(first.rename(tmp_path / "moved"))
    shutil.rmtree(tmp_path / "moved" / "mlruns", ignore_errors=True)
    assert load_version(moved, "Default", 1).summarizer.summarize("It loads.")
