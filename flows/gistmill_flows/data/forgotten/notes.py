"""The notes of a name's forgotten records. Each is a file, stored and shared as labels are."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from gistmill.errors import GistmillError
from gistmill.record import Record
from gistmill.stories.fingerprints import Fingerprints
from gistmill_flows.data.file_set import FileSet
from gistmill_flows.data.forgotten.hashes import HashedText


@dataclass(frozen=True)
class Tombstone:
    """Recognises forgotten records. It is stored before anything is removed."""

    ids: list[str]  # that were asked for
    text_keys: list[str]  # of every copy that was found
    content_ids: list[str]  # likewise
    headings: list[str]  # the hash of each one's title or id, as a report shows it
    fingerprints: list[dict[str, Any]]  # as `Fingerprints.to_json` gives them


@dataclass(frozen=True)
class Rewrite:
    """A dataset version, and the one without forgotten records that takes its place."""

    old: str
    pointer: dict[str, Any]  # of the new one
    objects: list[str]  # DVC's hashes of the old files that held a record, and of their listing


@dataclass(frozen=True)
class Receipt:
    """Says that a request was carried out to the end."""

    ids: list[str]
    who: str
    when: str
    models: list[int]  # the versions that were trained or tuned on one of the records


Note = TypeVar("Note", Tombstone, Rewrite, Receipt)


@dataclass(frozen=True)
class ForgottenNotes(FileSet):
    kind: ClassVar[str] = "forgotten"

    @property
    def folder(self) -> Path:
        return self.workspace.labels / self.name / self.kind  # so that dvc.yaml depends on it

    def read(self, kind: type[Note]) -> list[Note]:
        notes = []
        for file in self.files():
            try:
                if fields := json.loads(file.read_bytes()).get(kind.__name__):
                    notes.append(kind(**fields))
            except (ValueError, TypeError) as error:
                raise GistmillError(f"{file} is damaged. Restore it from a backup.") from error
        return notes

    def add(self, note: Tombstone | Rewrite | Receipt) -> None:
        self.add_file(json.dumps({type(note).__name__: vars(note)}).encode() + b"\n")

    def records(self) -> "ForgottenRecords":
        return ForgottenRecords(self.read(Tombstone))


@dataclass(frozen=True)
class ForgottenRecords:
    """`record in this` says whether it is a forgotten record, or has a near copy of its text."""

    tombstones: list[Tombstone]
    hashed: Callable[[tuple[str, ...]], HashedText] = HashedText  # or a cache of those
    _verdicts: dict[int, bool] = field(default_factory=dict)  # a text is met in many files

    def __bool__(self) -> bool:
        return bool(self.tombstones)

    def __contains__(self, record: Record | None) -> bool:
        if not self or record is None:
            return False
        if (key := hash(record.documents)) not in self._verdicts:
            self._verdicts[key] = self._matches(self.hashed(record.documents))
        return self._verdicts[key]

    @property
    def ids(self) -> set[str]:
        """Those that were asked for."""
        return {record_id for tombstone in self.tombstones for record_id in tombstone.ids}

    def _matches(self, text: HashedText) -> bool:
        if text.key in self._text_keys:
            return True
        return bool(self._fingerprints) and self._fingerprints.match(text.sketches)

    @cached_property
    def _text_keys(self) -> set[str]:
        return {key for tombstone in self.tombstones for key in tombstone.text_keys}

    @cached_property
    def _fingerprints(self) -> Fingerprints:
        return Fingerprints.from_json(row for t in self.tombstones for row in t.fingerprints)
