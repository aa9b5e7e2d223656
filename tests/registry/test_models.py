import shutil

import mlflow
import pandas as pd
import pytest

from gistmill import GistmillError
from gistmill_registry.versions.loading import load_version
from gistmill_registry.versions.models import Models
from gistmill_registry.versions.reference import ModelReference


def test_references(store):
    def resolve(text):
        return models.resolve(ModelReference.parse(text))

    models = Models(store)
    with pytest.raises(GistmillError, match="no champion"):
        resolve("news")
    models.set_alias("news", "champion", 2)
    models.set_alias("news", "staging", 3)
    assert [resolve(r) for r in ("news", "news@staging", "news/4")] == [2, 3, 4]
    with pytest.raises(GistmillError, match="Did you mean 'news'"):
        resolve("nwes")
    with pytest.raises(GistmillError, match="no version 9"):
        load_version(store, "news", 9)


def test_mlflow_loads_the_champion(store, monkeypatch):
    Models(store).set_alias("news", "champion", 3)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", store.uri)
    model = mlflow.pyfunc.load_model("models:/news@champion")
    rows = model.predict(pd.DataFrame({"id": ["a", "b"], "text": ["Rain fell. It stopped.", " "]}))
    assert rows["summary"].tolist() == ["Rain fell.", None]
    assert rows["error"].tolist() == [None, "There is no text to summarize."]
    several = [{"documents": ["Rain fell. It stopped.", "Wind rose."]}]
    assert model.predict(several, {"sentences": 2})["summary"][0] == "Rain fell. Wind rose."
    mixed = model.predict([{"id": 7, "text": "Rain fell."}, {"id": 8} | several[0]])
    assert mixed[["id", "error"]].to_numpy().tolist() == [["7", None], ["8", None]]
    rounded = model.predict([{"id": 2**60 + 1, "text": "Rain fell."}, {"text": "It stopped."}])
    assert "Send it as a string" in rounded["error"][0]


def test_a_moved_store_works_and_leaves_the_old_place_alone(template, tmp_path, open_store):
    open_store(first := shutil.copytree(template, tmp_path / "first"))
    moved = first.rename(tmp_path / "tệp 100%25 mới?")
    store = open_store(moved)
    assert load_version(store, "news", 3).summarizer.summarize("One. Two.") == "One."
    store.client.log_text(
        store.client.create_run(store.ensure_experiment("news")).info.run_id, "x", "x.txt"
    )
    assert list(moved.rglob("x.txt"))
    assert list(tmp_path.iterdir()) == [moved]
