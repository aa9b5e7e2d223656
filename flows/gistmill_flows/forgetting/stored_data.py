"""Every file of records that gistmill has stored for a name."""

import json
from functools import cached_property
from itertools import chain, pairwise

from gistmill.corpus import SPLITS
from gistmill.errors import GistmillError
from gistmill.record import Record
from gistmill_flows.data.forgotten.moves import successors
from gistmill_flows.data.forgotten.notes import ForgottenNotes
from gistmill_flows.data.labels.store import LabelStore
from gistmill_flows.data.prepare import sort_key
from gistmill_flows.data.stage_files import COUNTS_FILE, StageFiles
from gistmill_flows.data.versions import Pointer, list_datasets, version_of
from gistmill_flows.forgetting.objects import DvcObjects, Listing
from gistmill_flows.forgetting.record_cache import RecordCache
from gistmill_flows.models.latest_data import tagged_pointers
from gistmill_flows.workspace.files import read_jsonl
from gistmill_registry.store.connection import Store
from gistmill_registry.versions.models import Models

SPLIT_FILES = {f"{split}.jsonl": split for split in SPLITS}


class StoredData:
    """It reads from DVC's cache or remote, so no dataset version needs to be checked out.

    Each file is read once, and its records stay in memory.
    """

    def __init__(self, notes: ForgottenNotes, stores: list[Store]) -> None:
        self._workspace, self._name, self._stores = notes.workspace, notes.name, stores
        moved = successors(notes)
        self.objects, self.cache = DvcObjects.of(self._workspace), RecordCache()
        self._records_by_file: dict[str, list[Record]] = {}
        for dataset in list_datasets(self._workspace):
            if dataset.name == self._name and dataset.version not in moved:
                dataset.ensure_cached()
                if dataset.folder.exists() and not self.listing(dataset.read_pointer()):
                    raise GistmillError(
                        f"{dataset.folder} is damaged, and DVC has no copy of it, so it can't be "
                        "searched. Delete that folder, and try again."
                    )

    def listing(self, pointer: Pointer) -> Listing:
        return self.objects.listing(pointer["outs"][0]["md5"])

    @cached_property
    def versions(self) -> dict[str, Pointer]:
        """Those of this workspace, and those that MLflow knows: a colleague's, or pruned ones."""
        return {version_of(pointer): pointer for pointer in self._pointers(self._name)}

    @cached_property
    def split_files(self) -> set[str]:
        """The hashes of those versions' files of records."""
        listings = map(self.listing, self.versions.values())
        return {md5 for each in listings for file, md5 in each.items() if file in SPLIT_FILES}

    @cached_property
    def of_other_names(self) -> dict[str, set[str]]:
        """The hashes of their versions' files. Two names may have the very same file."""
        names = {dataset.name for dataset in list_datasets(self._workspace)}
        names.update(name for store in self._stores for name in Models(store).names())
        return {name: self._hashes(name) for name in sorted(names - {self._name})}

    @cached_property
    def orphaned_files(self) -> list[str]:
        """Files of `prepare` in DVC's cache that no version has, as after a killed retrain."""
        cached = self.objects.cached()
        listings = [self.objects.listing(md5) for md5 in cached if md5.endswith(".dir")]
        users = (each.values() for each in listings if each.keys() != {*SPLIT_FILES, COUNTS_FILE})
        known = self._hashes(self._name).union(*self.of_other_names.values(), *users)
        return [md5 for md5 in cached if md5 not in known and self._is_prepared(md5)]

    def _is_prepared(self, md5: str) -> bool:
        """Unlike a file that the user tracks here, it has records in the order of `prepare`."""
        try:
            rows = map(json.loads, self.objects.lines(md5))
            keys = (sort_key(Record.from_json(row).text_key) for row in rows)
            return all(first <= second for first, second in pairwise(keys))
        except (ValueError, TypeError, AttributeError):
            return False

    def records_in(self, md5: str) -> list[Record]:
        if md5 not in self._records_by_file:
            self._records_by_file[md5] = [*map(self.cache.parse, self.objects.lines(md5))]
        return self._records_by_file[md5]

    @cached_property
    def staged_records(self) -> list[Record]:
        """Those in the outputs of DVC's stages."""
        files = StageFiles(self._workspace, self._name)
        # Only `record` is read: an earlier release may have written other fields.
        rows = read_jsonl(files.entries) if files.entries.exists() else ()
        records = [self.cache.add(Record.from_json(r["record"])) for r in rows if r.get("record")]
        for path in files.prepared.glob("*.jsonl"):
            with path.open("rb") as file:
                records += map(self.cache.parse, file)
        return records

    @cached_property
    def records(self) -> list[Record]:
        """Each different one, from dataset versions, the stages' outputs and labels."""
        labels = map(self.cache.add, LabelStore(self._workspace, self._name).read())
        versions = map(self.records_in, sorted(self.split_files))
        return [*dict.fromkeys(chain(*versions, self.staged_records, labels))]

    def _pointers(self, name: str) -> list[Pointer]:
        """With each rewritten version's successor in its place."""
        own = [each.read_pointer() for each in list_datasets(self._workspace) if each.name == name]
        tagged = [pointer for store in self._stores for pointer in tagged_pointers(store, name)]
        moved = successors(ForgottenNotes(self._workspace, name))
        return [moved.get(version_of(pointer), pointer) for pointer in (*tagged, *own)]

    def _hashes(self, name: str) -> set[str]:
        folders = {pointer["outs"][0]["md5"] for pointer in self._pointers(name)}
        return folders.union(*(self.objects.listing(md5).values() for md5 in folders))
