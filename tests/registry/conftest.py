import shutil

import pytest

from gistmill import Summarizer
from gistmill.length import Length
from gistmill_registry.store.connection import Store
from gistmill_registry.store.local import prepare_database
from gistmill_registry.store.locks import file_lock
from gistmill_registry.store.runs import TrackedRun
from gistmill_registry.versions.packaging import log_model
from gistmill_registry.versions.registering import register_run


@pytest.fixture(scope="session")
def open_store():
    def open_store(folder):
        def lock(name):
            return file_lock(folder / f"{name}.lock", name)

        paths = folder / "mlflow.db", folder / ".gistmill" / "artifacts"
        prepare_database(*paths)
        return Store.in_file(*paths, lock)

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
        runs.append(
            TrackedRun.ensure(store, store.ensure_experiment("news"), "run", {"n": str(number)})
        )
        log_model(runs[-1], model, [])
        register_run(store, "news", runs[-1], {"method": "lead", "floor_run": runs[0].id})
    return folder


@pytest.fixture
def store(template, tmp_path, open_store):
    return open_store(shutil.copytree(template, tmp_path / "copy"))
