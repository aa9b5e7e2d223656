"""Where the stages keep a name's files. dvc.yaml names the same paths."""

from dataclasses import dataclass
from pathlib import Path

from gistmill_flows.workspace import Workspace

COUNTS_FILE = "dataset_info.json"


@dataclass(frozen=True)
class StageFiles:
    workspace: Workspace
    name: str

    @property
    def entries(self) -> Path:
        """From `ingest`: an `IngestedEntry` on each line."""
        return self._folder / "entries.jsonl"

    @property
    def ingest_report(self) -> Path:
        return self._folder / "reading.json"

    @property
    def validation_report(self) -> Path:
        return self._folder / "validation.json"

    @property
    def prepared(self) -> Path:
        """From `prepare`: a folder with a file for each split, and `counts`."""
        return self._folder / "prepared"

    @property
    def counts(self) -> Path:
        return self.prepared / COUNTS_FILE

    @property
    def _folder(self) -> Path:
        return self.workspace.state / "data" / self.name
