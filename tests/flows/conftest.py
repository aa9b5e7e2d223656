import json
import shutil

import pytest

import gistmill_flows
from gistmill.corpus import SPLITS
from gistmill.record import Record
from gistmill_flows.data.stage_files import StageFiles
from gistmill_flows.data.stages import run_stage
from gistmill_flows.runtime.connection import prefect_api
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.params_file import remember
from gistmill_flows.workspace.settings import Dataset
from stories import read_jsonl


@pytest.fixture(scope="session")
def prefect(tmp_path_factory):
    """One real Prefect server for the flows that tests call, in process or by command."""
    with prefect_api(tmp_path_factory.mktemp("prefect")), pytest.MonkeyPatch.context() as patch:
        from prefect.settings import get_current_settings

        api = get_current_settings().api
        patch.setenv("PREFECT_API_URL", api.url)
        patch.setenv("PREFECT_API_AUTH_STRING", api.auth_string.get_secret_value())
        yield


@pytest.fixture(scope="session")
def sample(tmp_path_factory, prefect):
    """A workspace after one retrain on the bundled sample. Tests that change it take a copy."""
    folder = tmp_path_factory.mktemp("sample")
    gistmill_flows.retrain(methods=["fuzzy"], trials=3, workspace=folder)
    return folder


@pytest.fixture
def workspace(sample, tmp_path):
    return shutil.copytree(sample, tmp_path / "workspace")


@pytest.fixture
def prepare(tmp_path):
    """Runs the stages without DVC, and gives each split's records and the validation report."""

    def prepare(corpus, **options):
        workspace = Workspace(tmp_path / "workspace")
        workspace.create()
        remember(workspace.params, "news", Dataset(corpus=str(corpus), **options))
        for stage in ("ingest", "validate", "prepare"):
            run_stage(workspace, stage, "news")
        files = StageFiles(workspace, "news")
        splits = {
            split: [*map(Record.from_json, read_jsonl(files.prepared / f"{split}.jsonl"))]
            for split in SPLITS
        }
        return splits, json.loads(files.validation_report.read_text())

    return prepare
