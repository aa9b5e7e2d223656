import shutil

import pytest

import gistmill_flows
from gistmill_flows.runtime.connection import prefect_api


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
