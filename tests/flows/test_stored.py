"""What each release stored still opens. tests/stored/make.py makes the archives."""

import json
import tarfile
from pathlib import Path

import pytest

import gistmill
from gistmill_flows import champions, retrain
from gistmill_flows.settings import FORMAT
from gistmill_flows.workspace import Workspace
from gistmill_registry.history import read_history


@pytest.fixture(params=range(1, FORMAT + 1))
def stored(request, tmp_path):
    with tarfile.open(
        Path(__file__).parents[1] / "stored" / f"format-{request.param}.tar.xz"
    ) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


def test_models_give_the_summaries_that_they_gave(stored):
    for method, expected in json.loads((stored / "expected.json").read_text()).items():
        model = gistmill.load(stored / method)
        assert {text: model.summarize(text) for text in expected} == expected


def test_a_workspace_opens_whole_and_goes_on(prefect, stored):
    workspace = stored / "workspace"
    history = read_history(Workspace.open(workspace).store(), "sample")
    assert ([move.after for move in history.moves], history.paused) == ([1, 2, 1], True)
    assert "on 30 test texts" in champions.compare("sample", 1, 2, workspace=workspace)["reason"]
    assert retrain(methods=["lead"], trials=2, workspace=workspace)["version"] == 3
