"""Dataset versions. Each has a DVC pointer file of its own, so `dvc gc` keeps them all."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from gistmill.errors import GistmillError, unknown
from gistmill.record import Record
from gistmill_flows.data.dvc import dvc
from gistmill_flows.data.ingest import read_entries
from gistmill_flows.data.stages import COUNTS, PREPARED, REPORT, stage_folder
from gistmill_flows.files import write_text
from gistmill_flows.workspace import Workspace

_CURRENT = "current"


@dataclass(frozen=True)
class DatasetVersion:
    workspace: Workspace
    name: str
    version: str  # the start of DVC's hash of its files

    @property
    def folder(self) -> Path:
        """A copy that no stage writes to."""
        return _home(self.workspace) / self.name / self.version

    @property
    def pointer(self) -> Path:
        return self.folder.with_suffix(".dvc")

    def describe(self) -> dict[str, Any]:
        meta = YAML(typ="safe").load(self.pointer)["meta"]
        is_current = current(self.workspace, self.name) == self
        return {"name": self.name, "version": self.version, "current": is_current, **meta}

    def check_out(self) -> None:
        """Has DVC make the folder whole, from its cache."""
        with data_lock(self.workspace):
            dvc(self.workspace, "checkout", "--force", str(self.pointer))

    def records(self, split: str) -> list[Record]:
        return [Record.from_json(row) for row in read_entries(self.folder / f"{split}.jsonl")]


def data_lock(workspace: Workspace) -> Any:
    return workspace.lock("data", "another command that is preparing data")


def keep_version(workspace: Workspace, name: str) -> tuple[DatasetVersion, dict[str, Any]]:
    """Keeps what `prepare` just made as the name's current version. Also returns its checks."""
    [out] = YAML(typ="safe").load(workspace.root / "dvc.lock")["stages"][f"prepare@{name}"]["outs"]
    dataset = DatasetVersion(workspace, name, out["md5"][:12])
    staged = stage_folder(workspace, name)
    report = json.loads((staged / REPORT).read_bytes())
    if not dataset.pointer.exists():
        meta = {
            "created": datetime.now(UTC).isoformat(timespec="seconds"),
            "corpus": workspace.settings().datasets[name].corpus,
            **json.loads((staged / PREPARED / COUNTS).read_bytes()),
            "set_aside": len(report["set_aside"]),
            "without_reference": report["without_reference"],
        }
        pointer = {"outs": [out | {"path": dataset.version}], "meta": meta}
        write_text(dataset.pointer, json.dumps(pointer, indent=1, ensure_ascii=False))
    write_text(dataset.folder.with_name(_CURRENT), dataset.version)
    return dataset, report


def current(workspace: Workspace, name: str) -> DatasetVersion:
    """The version that the name's last retrain used."""
    if not (path := _home(workspace) / name / _CURRENT).is_file():
        raise GistmillError(f"This workspace has no data for {name}. Run: gistmill retrain CORPUS")
    return DatasetVersion(workspace, name, path.read_text())


def versions(workspace: Workspace, name: str | None = None) -> list[DatasetVersion]:
    pointers = sorted(_home(workspace).glob("*/*.dvc"))
    found = [DatasetVersion(workspace, path.parent.name, path.stem) for path in pointers]
    if name and name not in (names := {dataset.name for dataset in found}):
        raise unknown("dataset", name, names)
    return [dataset for dataset in found if name in (None, dataset.name)]


def _home(workspace: Workspace) -> Path:
    return workspace.state / "datasets"
