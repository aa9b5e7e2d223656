"""A name's labels on disk.

A label is a `Record` with one reference and its `provenance`. It has its own copy of the text, so
it outlives changes to the corpus. Each write is a new JSON Lines file, named for its checksum. So
writers need no lock, and two stores are merged by copying the files that either lacks.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from gistmill.errors import GistmillError
from gistmill.hashing import digest
from gistmill.record import Provenance, Record
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.files import PRIVATE, read_jsonl, replacing

_LONGEST_AUTHOR = 200  # characters


@dataclass(frozen=True)
class LabelStore:
    workspace: Workspace
    name: str

    @property
    def folder(self) -> Path:
        return self.workspace.labels / self.name

    def files(self) -> list[Path]:
        return sorted(self.folder.glob("*.jsonl"))

    def fingerprint(self) -> str | None:
        """Changes with every new label. None while there are none."""
        return digest(names) if (names := [file.name for file in self.files()]) else None

    def read(self) -> list[Record]:
        """Every label, those that a later one replaces too, oldest first."""
        labels = [label for file in self.files() for label in read_labels(file)]
        return sorted(labels, key=lambda label: provenance_of(label).time)

    def add(self, labels: Iterable[Record]) -> None:
        """Stores all of them or, after a crash, none."""
        lines = (json.dumps(label.to_json(), ensure_ascii=False) + "\n" for label in labels)
        if content := "".join(lines).encode():
            self.add_file(content)

    def add_file(self, content: bytes) -> None:
        with replacing(self.folder / file_name(content), PRIVATE) as draft:
            draft.write_bytes(content)


def file_name(content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()[:24]}.jsonl"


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
