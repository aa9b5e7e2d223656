"""Dataset versions. Each has a DVC pointer file of its own, so `dvc gc` keeps them all."""

import hashlib
import json
import logging
import re
import shutil
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ruamel.yaml import YAML

from gistmill.errors import GistmillError, unknown
from gistmill.hashing import checksum
from gistmill.record import Record
from gistmill_flows.data.dvc import default_remote, dvc
from gistmill_flows.data.stages import COUNTS, PREPARED, REPORT, stage_folder
from gistmill_flows.files import new_folder, read_jsonl, write_text
from gistmill_flows.settings import NAME
from gistmill_flows.workspace import Workspace

if TYPE_CHECKING:
    from gistmill_registry.store import Store

log = logging.getLogger("gistmill")

POINTER = "gistmill.dataset"  # the registered model's tag for its latest version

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

    def read_pointer(self) -> dict[str, Any]:
        return YAML(typ="safe").load(self.pointer)

    def describe(self) -> dict[str, Any]:
        is_current = current(self.workspace, self.name) == self.version
        identity = {"name": self.name, "version": self.version, "current": is_current}
        return identity | self.read_pointer()["meta"]

    def check_out(self) -> None:
        """Has DVC make the folder whole, from its cache, or else from its remote."""
        self.workspace.create()
        with data_lock(self.workspace):
            if not self._is_whole():
                command = "pull" if default_remote(self.workspace) else "checkout"
                dvc(self.workspace, command, "--force", str(self.pointer))

    def copy_to(self, folder: Path) -> None:
        """Writes a corpus that only its owner can read. It appears whole or not at all."""
        self.check_out()
        with new_folder(folder) as draft:
            shutil.copytree(self.folder, draft, copy_function=shutil.copyfile)
            draft.chmod(0o700)

    def push(self) -> None:
        log.info("Pushing %s/%s to %s", self.name, self.version, default_remote(self.workspace))
        with data_lock(self.workspace):
            if not all(map(Path.exists, _cache_files(self))) and self._is_whole():
                dvc(self.workspace, "commit", "--force", str(self.pointer))
            dvc(self.workspace, "push", str(self.pointer))

    def _is_whole(self) -> bool:
        """Whether the folder has the pointer's hash, which is that of a list of its files'."""
        files = sorted(filter(Path.is_file, self.folder.glob("*")))
        listing = [{"md5": checksum(file, "md5"), "relpath": file.name} for file in files]
        return hashlib.md5(json.dumps(listing).encode()).hexdigest().startswith(self.version)

    def records(self, split: str) -> list[Record]:
        return [Record.from_json(row) for row in read_jsonl(self.folder / f"{split}.jsonl")]


def data_lock(workspace: Workspace) -> AbstractContextManager[None]:
    return workspace.lock("data", "another command that is preparing data")


def keep_version(workspace: Workspace, name: str) -> tuple[DatasetVersion, dict[str, Any]]:
    """Keeps what `prepare` just made as the name's current version. Also returns its checks."""
    [out] = YAML(typ="safe").load(workspace.root / "dvc.lock")["stages"][f"prepare@{name}"]["outs"]
    staged = stage_folder(workspace, name)
    report = json.loads((staged / REPORT).read_bytes())
    meta = {
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "corpus": workspace.settings().datasets[name].corpus,
        **json.loads((staged / PREPARED / COUNTS).read_bytes()),
        "set_aside": len(report["set_aside"]),
        "without_reference": report["without_reference"],
    }
    dataset = adopt(workspace, name, {"outs": [out], "meta": meta})
    write_text(dataset.folder.with_name(_CURRENT), dataset.version)
    return dataset, report


def adopt(workspace: Workspace, name: str, pointer: dict[str, Any]) -> DatasetVersion:
    """The version that a pointer names, which may have been made in another workspace."""
    [out] = pointer["outs"]
    if not NAME.fullmatch(name) or not re.fullmatch(r"[0-9a-f]{32}\.dir", out["md5"]):
        raise GistmillError(f"That is no dataset version of {name!r}.")
    dataset = DatasetVersion(workspace, name, out["md5"][:12])
    if not dataset.pointer.exists():
        pointer = {"outs": [out | {"path": dataset.version}], "meta": pointer["meta"]}
        write_text(dataset.pointer, json.dumps(pointer, indent=1, ensure_ascii=False))
    return dataset


def latest_version(workspace: Workspace, store: "Store", name: str) -> DatasetVersion | None:
    """That of the name's latest retrain, wherever it ran."""
    from gistmill_registry.models import Models

    if not (model := Models(store).find(name)):
        return None
    # Release 0.1.0 tagged the experiment.
    tags = store.client.get_experiment(Models(store).experiment(name)).tags | model.tags
    pointer = tags.get(POINTER)
    return adopt(workspace, name, json.loads(pointer)) if pointer else None


def current(workspace: Workspace, name: str) -> str | None:
    """The version that the name's last retrain in this workspace used."""
    path = _home(workspace) / name / _CURRENT
    return path.read_text() if path.is_file() else None


def delete_versions(workspace: Workspace, doomed: list[DatasetVersion]) -> None:
    """Not by `dvc gc`, which would also take old data that the user tracks here."""
    with data_lock(workspace):
        staying = [dataset for dataset in versions(workspace) if dataset not in doomed]
        needed = {file for dataset in staying for file in _cache_files(dataset)}
        for dataset in doomed:
            files = _cache_files(dataset) - needed
            shutil.rmtree(dataset.folder, ignore_errors=True)
            dataset.pointer.unlink()
            for file in files:
                file.unlink(missing_ok=True)


def _cache_files(dataset: DatasetVersion) -> set[Path]:
    def cached(md5: str) -> Path:
        return dataset.workspace.root / ".dvc" / "cache" / "files" / "md5" / md5[:2] / md5[2:]

    listing = cached(dataset.read_pointer()["outs"][0]["md5"])
    files = json.loads(listing.read_bytes()) if listing.exists() else []
    return {listing, *(cached(file["md5"]) for file in files)}


def versions(workspace: Workspace, name: str | None = None) -> list[DatasetVersion]:
    pointers = sorted(_home(workspace).glob("*/*.dvc"))
    found = [DatasetVersion(workspace, path.parent.name, path.stem) for path in pointers]
    if name and name not in (names := {dataset.name for dataset in found}):
        raise unknown("dataset", name, names)
    return [dataset for dataset in found if name in (None, dataset.name)]


def _home(workspace: Workspace) -> Path:
    return workspace.state / "datasets"
