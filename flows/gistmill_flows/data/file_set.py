"""A name's files that are only ever added or deleted, each named for its checksum.

So writers need no lock, and two sets are merged by copying the files that either lacks.
"""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from gistmill.hashing import digest
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.files import PRIVATE, replacing


@dataclass(frozen=True)
class FileSet:
    workspace: Workspace
    name: str

    kind: ClassVar[str]  # a team's MLflow keeps the files in the experiment NAME.KIND

    @property
    def folder(self) -> Path:
        return self.workspace.labels / self.name

    def files(self) -> list[Path]:
        return sorted(self.folder.glob("*.jsonl"))

    def fingerprint(self) -> str | None:
        """Changes with every new file. None while there are none."""
        return digest(names) if (names := [file.name for file in self.files()]) else None

    def add_file(self, content: bytes) -> None:
        with replacing(self.folder / file_name(content), PRIVATE) as draft:
            draft.write_bytes(content)


def file_name(content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()[:24]}.jsonl"
