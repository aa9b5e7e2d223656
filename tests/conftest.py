import os
import signal
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

# Importing this package also turns telemetry off, before any test imports a library.
from gistmill_flows.runtime.startup import defer_garbage_collection

defer_garbage_collection()
# A shell's background job ignores Ctrl-C, and the tests that send it would wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Tests run side by side, so each keeps to one thread.
os.environ.setdefault("OMP_NUM_THREADS", "1")

# Tests never reach a developer's own servers or workspace.
for name in (
    "GISTMILL_OPTUNA_STORAGE",
    "GISTMILL_TEACHER_KEY",
    "GISTMILL_WEBHOOK",
    "GISTMILL_WORKSPACE",
    "MLFLOW_REGISTRY_URI",
    "MLFLOW_TRACKING_URI",
    "PREFECT_API_AUTH_STRING",
    "PREFECT_API_KEY",
    "PREFECT_API_URL",
    "RAY_ADDRESS",
):
    os.environ.pop(name, None)
_prefect_home = tempfile.TemporaryDirectory()
os.environ["PREFECT_HOME"] = _prefect_home.name
os.environ["GISTMILL_CACHE"] = f"{_prefect_home.name}/cache"  # which `forget` empties

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    folder = Path(__file__).parents[2] / "shared" / "corpora"
    if not folder.is_dir():
        pytest.skip("the public corpora are not beside the checkout, in ../shared/corpora")
    return folder
