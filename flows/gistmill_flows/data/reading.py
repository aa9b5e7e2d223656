"""What `ingest` read: the corpus's fingerprint, and how its files and columns were understood."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from gistmill.corpus import SPLITS, Entry, ReadOptions
from gistmill.corpus.columns import match_columns
from gistmill.corpus.folders import fingerprint
from gistmill.hashing import digest
from gistmill_flows.files import write_text

_NAMED = 5  # files or columns in one line of a message
_FIELDS = {"documents": "text", "references": "summary"}


@dataclass
class Reading:
    key: str  # see `reading_key`
    files: dict[str, list[str]]  # by the split that their names give, or "unsplit"
    columns: dict[str, str | None] = field(default_factory=dict)  # each one's field, if it has one

    def noting_columns(self, entries: Iterable[Entry], options: ReadOptions) -> Iterator[Entry]:
        previous: tuple[str, ...] = ()
        for entry in entries:
            if entry.columns != previous:
                previous = entry.columns
                fields = {column: name for name, column in match_columns(previous, options).items()}
                for column in previous:
                    self.columns[column] = self.columns.get(column) or fields.get(column)
            yield entry

    def describe(self) -> list[str]:
        """Lines for the user."""
        lines = []
        if self.files.keys() & SPLITS:
            listed = (f"{split}: {_some(files)}" for split, files in self.files.items())
            lines.append(f"Files for {'; '.join(listed)}")
        if used := [f"{c!r} as {_FIELDS.get(f, f)}" for c, f in self.columns.items() if f]:
            lines.append(f"Columns used: {', '.join(used)}")
        if unused := [repr(column) for column, name in self.columns.items() if not name]:
            advice = "To use one, name it title, topic, language or query."
            lines.append(f"Columns not used: {_some(unused, 30)}. {advice}")
        return lines

    def save(self, path: Path) -> None:
        write_text(path, json.dumps(asdict(self)))

    @classmethod
    def load(cls, path: Path) -> "Reading | None":
        return cls(**json.loads(path.read_bytes())) if path.exists() else None


def reading_key(corpus: Path) -> str:
    """Changes with the corpus's bytes, and with the libraries that read PDF, Word and HTML.

    DVC's own hash won't do: it skips linked folders, ignored files and other DVC repositories,
    trusts a file's size and time, and is taken after the stage has run.
    """
    libraries = {}
    for needed in map(Requirement, metadata.requires("gistmill") or ()):
        if needed.marker and needed.marker.evaluate({"extra": "documents"}):
            with suppress(metadata.PackageNotFoundError):
                libraries[needed.name] = metadata.version(needed.name)
    return digest(fingerprint(corpus), libraries)


def _some(names: list[str], most: int = _NAMED) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
