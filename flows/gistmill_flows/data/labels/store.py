"""A name's labels on disk.

A label is a `Record` with one reference and its `provenance`. It has its own copy of the text, so
it outlives changes to the corpus. Each write is a new JSON Lines file.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import ClassVar, Literal

from gistmill.errors import GistmillError
from gistmill.hashing import digest
from gistmill.record import Provenance, Record
from gistmill_flows.data.file_set import FileSet
from gistmill_flows.data.forgotten.notes import ForgottenNotes, ForgottenRecords
from gistmill_flows.workspace.files import read_jsonl

_LONGEST_AUTHOR = 200  # characters


@dataclass(frozen=True)
class LabelStore(FileSet):
    kind: ClassVar[str] = "labels"

    @property
    def notes(self) -> ForgottenNotes:
        return ForgottenNotes(self.workspace, self.name)

    def fingerprint(self) -> str | None:
        """Changes with every new label, and when a record is forgotten."""
        own, notes = super().fingerprint(), self.notes.fingerprint()
        return digest(own, notes) if notes else own

    def read(self) -> list[Record]:
        """Every label, those that a later one replaces too, oldest first."""
        labels = [label for file in self.files() for label in read_labels(file)]
        return sorted(labels, key=lambda label: provenance_of(label).time)

    def add(self, labels: Iterable[Record]) -> None:
        """Stores all of them or, after a crash, none."""
        lines = (json.dumps(label.to_json(), ensure_ascii=False) + "\n" for label in labels)
        self.add_file("".join(lines).encode())

    def add_file(self, content: bytes) -> None:
        """Labels of forgotten records are left out."""
        if content := without_forgotten(content, self.notes.records()):
            super().add_file(content)

    def remove_forgotten(self) -> None:
        forgotten = self.notes.records()
        for file in self.files() if forgotten else ():
            if any(label in forgotten for label in read_labels(file)):
                self.add_file(file.read_bytes())
                file.unlink(missing_ok=True)


def without_forgotten(content: bytes, forgotten: ForgottenRecords) -> bytes:
    """The lines of a label file that may stay. One that was cut short may not."""
    if not forgotten:
        return content
    lines = (line for line in content.splitlines(keepends=True) if line.endswith(b"\n"))
    return b"".join(line for line in lines if Record.from_json(json.loads(line)) not in forgotten)


def read_labels(file: Path) -> Iterator[Record]:
    try:
        yield from map(Record.from_json, read_jsonl(file))
    except (ValueError, TypeError) as error:
        raise GistmillError(f"The labels in {file} are damaged. Restore or delete it.") from error


def new_label(
    record: Record,
    summary: str,
    origin: Literal["teacher", "person"],
    author: str,
    suggested: bool = False,
) -> Record:
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    provenance = Provenance(origin, author, now, suggested)
    return replace(record, references=(summary,), extracts=(), provenance=provenance)


def provenance_of(label: Record) -> Provenance:
    assert label.provenance
    return label.provenance


def checked_author(name: str) -> str:
    """The name on one line, with single spaces."""
    name = " ".join(name.split())
    if not (name and name.isprintable() and len(name) <= _LONGEST_AUTHOR):
        raise GistmillError(f"A label's author needs a name of 1 to {_LONGEST_AUTHOR} characters.")
    return name
