"""A model in the registry, as something that a server can follow."""

from dataclasses import dataclass
from pathlib import Path

from gistmill_flows.models.column_names import remembered_columns, write_columns
from gistmill_flows.workspace import Workspace
from gistmill_registry.store.connection import Store
from gistmill_registry.versions.loading import download_version
from gistmill_registry.versions.models import Models
from gistmill_registry.versions.reference import ModelReference


@dataclass(frozen=True)
class RegistrySource:
    """A `ModelSource` whose revisions are version numbers."""

    workspace: Workspace
    store: Store
    reference: ModelReference

    def revision(self) -> str:
        return str(Models(self.store).resolve(self.reference))

    def fetch(self, revision: str, folder: Path) -> tuple[str, int]:
        name, number = self.reference.name, int(revision)
        download_version(self.store, name, number, folder)
        write_columns(folder, remembered_columns(self.workspace.settings(), name))
        return name, number
