import shutil

import pytest

from gistmill import Summarizer
from gistmill.length import Length
from gistmill_registry.locks import file_lock
from gistmill_registry.models import Models
from gistmill_registry.packaging import log_model
from gistmill_registry.store import Store
from gistmill_registry.tracking import TrackedRun


@pytest.fixture(scope="session")
def open_store():
    def open_store(folder):
        def lock(name):
            return file_lock(folder / f"{name}.lock", name)

        return Store.open(folder / "mlflow.db", folder / ".gistmill" / "artifacts", lock)

    return open_store


@pytest.fixture(scope="session")
def template(tmp_path_factory, open_store):
    """`news` 1 to 4 take the first 4, 2, 1 and 1 sentences: each better, and then equal."""
    folder = tmp_path_factory.mktemp("template")
    store = open_store(folder)
    runs = []
    for number, count in enumerate((4, 2, 1, 1)):
        model = Summarizer.untrained("lead")
        model.length = Length("sentences", count)
        runs.append(TrackedRun.open(store, store.experiment("news"), "run", {"n": str(number)}))
        log_model(runs[-1], model, [])
        Models(store).register("news", runs[-1], {"method": "lead", "floor_run": runs[0].id})
    return folder


@pytest.fixture
def store(template, tmp_path, open_store):
    return open_store(shutil.copytree(template, tmp_path / "copy"))
