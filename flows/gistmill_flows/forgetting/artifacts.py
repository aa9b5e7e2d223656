"""Single files among a name's artifacts in MLflow."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from mlflow.entities import Run
from mlflow.utils.file_utils import local_file_uri_to_path

from gistmill_flows.workspace.files import write_text
from gistmill_registry.store.artifacts import local_path
from gistmill_registry.store.connection import Store
from gistmill_registry.store.runs import KIND
from gistmill_registry.versions.files import rewrite_files
from gistmill_registry.versions.models import Models


@dataclass(frozen=True)
class Artifact:
    store: Store
    uri: str

    def read(self) -> str:
        """It is empty if there is no such file."""
        try:
            with local_path(self.store, self.uri) as path:
                return path.read_text("utf-8", errors="replace")
        except FileNotFoundError:
            return ""

    def write(self, text: str) -> None:
        if self.uri.startswith("file:"):  # MLflow would copy it in place, which a kill cuts short
            return write_text(Path(local_file_uri_to_path(self.uri)), text)
        folder, _, name = self.uri.rpartition("/")
        with TemporaryDirectory(prefix="gistmill-") as scratch:
            Path(scratch, name).write_text(text, "utf-8")
            return rewrite_files(self.store, folder, Path(scratch))


def runs_of(store: Store, name: str, kind: str) -> list[Run]:
    """The name's runs of one kind, such as "retrain". Deleted ones still have their files."""
    experiments = Models(store).experiments(name)
    return store.runs(experiments, {KIND: kind}, deleted=True) if experiments else []
