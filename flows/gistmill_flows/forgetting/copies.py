"""What is to be forgotten, and a place where it was found."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from gistmill.record import Record
from gistmill_flows.data.forgotten.notes import ForgottenNotes, ForgottenRecords, Tombstone
from gistmill_flows.workspace import Workspace
from gistmill_registry.store.connection import Store


@dataclass(frozen=True)
class Copy:
    place: str  # for the user
    remove: Callable[[], object]  # may be cut short, and called again


@dataclass(frozen=True)
class Erasure:
    notes: ForgottenNotes
    stores: list[Store]  # the one in use, and then the workspace's own if a team's replaced it
    forgotten: ForgottenRecords  # those of this request and of earlier ones
    tombstones: list[Tombstone]  # likewise, with the keys of every copy
    records: list[Record]  # each different copy of them whose text is still at hand

    @property
    def workspace(self) -> Workspace:
        return self.notes.workspace

    @property
    def name(self) -> str:
        return self.notes.name

    @cached_property
    def text_keys(self) -> set[str]:
        return {key for tombstone in self.tombstones for key in tombstone.text_keys}
