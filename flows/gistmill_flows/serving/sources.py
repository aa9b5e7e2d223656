"""Where a server's model comes from. The registry's source is in `models/registry_source.py`."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from gistmill.errors import GistmillError
from gistmill.hashing import checksum
from gistmill.saving import MANIFEST


class ModelSource(Protocol):
    def revision(self) -> str:
        """Names the model that should be in service now. It is asked several times a second."""

    def fetch(self, revision: str, folder: Path) -> tuple[str, int] | None:
        """Copies that model into a new folder. Returns its name and version, unless it has them."""


@dataclass(frozen=True)
class FolderSource:
    """An exported folder, or a link to one. Either may be replaced while the server runs."""

    path: Path

    def revision(self) -> str:
        if not (self.path / MANIFEST).is_file():
            raise GistmillError(f"{self.path} is no gistmill model: it has no {MANIFEST}.")
        return checksum(self.path / MANIFEST)

    def fetch(self, revision: str, folder: Path) -> None:
        shutil.copytree(self.path.resolve(), folder)
        if checksum(folder / MANIFEST) != revision:
            raise GistmillError(f"{self.path} changed while it was being read.")
