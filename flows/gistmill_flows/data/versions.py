"""Dataset versions. Each has a DVC pointer file of its own, so `dvc gc` keeps them all."""

import hashlib
import json
import logging
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from gistmill.errors import GistmillError, unknown
from gistmill.hashing import checksum
from gistmill.record import Record
from gistmill_flows.data.dvc import cache_folder, data_lock, default_remote, run_dvc
from gistmill_flows.data.label_counts import LabelCount, describe_counts
from gistmill_flows.data.record_file import RecordFile
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.files import new_folder, read_jsonl, write_text
from gistmill_flows.workspace.settings import NAME

log = logging.getLogger("gistmill")

Pointer = dict[str, Any]  # a .dvc file: DVC's `outs`, and a `DatasetInfo` as `meta`


@dataclass(frozen=True)
class DatasetInfo:
    created: str
    corpus: str
    languages: dict[str, int]  # the number of records in each
    records: dict[str, int]  # the number in each split
    set_aside: int
    without_reference: int
    copies: int | None = None  # None if release 0.1.0 made it, which found no stories
    labels: list[LabelCount] = field(default_factory=list)

    def describe_references(self, quote: str = "") -> str | None:
        """How many came from whom, with `quote` around each name. None if it has no labels."""
        total = sum(self.records.values())
        return describe_counts(self.labels, total, quote) if self.labels else None


@dataclass(frozen=True)
class DatasetVersion:
    workspace: Workspace
    name: str
    version: str  # the start of DVC's hash of its files

    @property
    def folder(self) -> Path:
        """Where `check_out` puts its files. No stage writes there."""
        return _home(self.workspace) / self.name / self.version

    @property
    def is_current(self) -> bool:
        """Whether the name's last retrain in this workspace used it."""
        return self._current_file.is_file() and self._current_file.read_text() == self.version

    def make_current(self) -> None:
        write_text(self._current_file, self.version)

    @property
    def pointer_file(self) -> Path:
        return self.folder.with_suffix(".dvc")

    def read_pointer(self) -> Pointer:
        return YAML(typ="safe").load(self.pointer_file)

    def info(self) -> DatasetInfo:
        return DatasetInfo(**self.read_pointer()["meta"])

    def to_json(self) -> dict[str, Any]:
        identity = {"name": self.name, "version": self.version, "current": self.is_current}
        return identity | vars(self.info())

    def records(self, split: str) -> list[Record]:
        """Call `check_out` first."""
        return [*self.stream(split)]

    def stream(self, split: str) -> Iterator[Record]:
        """As `records`, one at a time."""
        return map(Record.from_json, read_jsonl(self.folder / f"{split}.jsonl"))

    def record_file(self, split: str) -> RecordFile:
        """As `records`, without keeping them in memory."""
        return RecordFile(self.folder / f"{split}.jsonl")

    def check_out(self) -> None:
        """Has DVC restore a missing or damaged folder, from its cache or else from its remote."""
        self.workspace.create()
        with data_lock(self.workspace):
            if not self.is_intact():
                command = "pull" if default_remote(self.workspace) else "checkout"
                run_dvc(self.workspace, command, "--force", str(self.pointer_file))

    def copy_to(self, folder: Path) -> None:
        """Writes a corpus that only its owner can read. It appears whole or not at all."""
        self.check_out()
        with new_folder(folder) as draft:
            shutil.copytree(self.folder, draft, copy_function=shutil.copyfile)
            draft.chmod(0o700)

    def push(self) -> None:
        log.info("Pushing %s/%s to %s", self.name, self.version, default_remote(self.workspace))
        self.ensure_cached()
        with data_lock(self.workspace):
            run_dvc(self.workspace, "push", str(self.pointer_file))

    def ensure_cached(self) -> None:
        """Refills DVC's cache from the folder, if that is the only whole copy."""
        with data_lock(self.workspace):
            if not all(map(Path.exists, self.cache_files())) and self.is_intact():
                run_dvc(self.workspace, "commit", "--force", str(self.pointer_file))

    def cache_files(self) -> set[Path]:
        """Its files in DVC's cache: a listing, and the files that this lists."""

        def cached(md5: str) -> Path:
            return cache_folder(self.workspace) / md5[:2] / md5[2:]

        listing = cached(self.read_pointer()["outs"][0]["md5"])
        files = json.loads(listing.read_bytes()) if listing.exists() else []
        return {listing, *(cached(file["md5"]) for file in files)}

    def is_intact(self) -> bool:
        """Whether the folder has the version's hash, which DVC takes of a listing of its files."""
        files = filter(Path.is_file, self.folder.glob("*"))
        listing = listing_bytes({file.name: checksum(file, "md5") for file in files})
        return hashlib.md5(listing).hexdigest().startswith(self.version)

    @property
    def _current_file(self) -> Path:
        return self.folder.with_name("current")


def version_of(pointer: Pointer) -> str:
    return pointer["outs"][0]["md5"][:12]


def listing_bytes(hashes: dict[str, str]) -> bytes:
    """DVC's listing of a folder, from the MD5 hash of each file by its name."""
    return json.dumps([{"md5": hashes[name], "relpath": name} for name in sorted(hashes)]).encode()


def list_datasets(workspace: Workspace, name: str | None = None) -> list[DatasetVersion]:
    """The versions that this workspace has pointers to: all, or one name's."""
    pointers = sorted(_home(workspace).glob("*/*.dvc"))
    found = [DatasetVersion(workspace, path.parent.name, path.stem) for path in pointers]
    if name and name not in (names := {dataset.name for dataset in found}):
        raise unknown("dataset", name, names)
    return [dataset for dataset in found if name in (None, dataset.name)]


def current_dataset(workspace: Workspace, name: str) -> DatasetVersion | None:
    """The version that the name's last retrain in this workspace used, if there was one."""
    return next((d for d in list_datasets(workspace) if d.name == name and d.is_current), None)


def ensure_version(workspace: Workspace, name: str, pointer: Pointer) -> DatasetVersion:
    """The version that a pointer names, from any workspace. Its pointer file is written if new."""
    [out] = pointer["outs"]
    if not NAME.fullmatch(name) or not re.fullmatch(r"[0-9a-f]{32}\.dir", out["md5"]):
        raise GistmillError(f"That is no dataset version of {name!r}.")
    dataset = DatasetVersion(workspace, name, version_of(pointer))
    if not dataset.pointer_file.exists():
        pointer = {"outs": [out | {"path": dataset.version}], "meta": pointer["meta"]}
        write_text(dataset.pointer_file, json.dumps(pointer, indent=1, ensure_ascii=False))
    return dataset


def delete_datasets(workspace: Workspace, datasets: list[DatasetVersion]) -> None:
    """Not by `dvc gc`, which would also take old data that the user tracks here."""
    with data_lock(workspace):
        staying = [dataset for dataset in list_datasets(workspace) if dataset not in datasets]
        needed = {file for dataset in staying for file in dataset.cache_files()}
        for dataset in datasets:
            files = dataset.cache_files() - needed
            shutil.rmtree(dataset.folder, ignore_errors=True)
            # Each is deleted before the file that names it, so that a kill leaves none unknown.
            for file in sorted(files, key=lambda file: file.suffix == ".dir"):
                file.unlink(missing_ok=True)
            dataset.pointer_file.unlink()


def _home(workspace: Workspace) -> Path:
    return workspace.state / "datasets"
