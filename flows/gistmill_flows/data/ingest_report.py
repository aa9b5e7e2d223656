"""What `ingest` read: the corpus's fingerprint, and how its files and columns were understood."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from gistmill.corpus import SPLITS, Entry, ReadOptions
from gistmill.corpus.columns import COLUMN_OPTIONS, match_columns, missing_column
from gistmill.errors import GistmillError
from gistmill_flows.workspace.files import write_text

_NAMES_IN_MESSAGE = 5  # files or columns in one line
_FIELDS = {"documents": "text", "references": "summary"}  # as messages name them


@dataclass
class IngestReport:
    key: str  # the corpus's fingerprint
    files: dict[str, list[str]]  # by the split that their names give, or "unsplit"
    min_test: int | None = None  # `gate.min_texts`, as it was then
    columns: dict[str, str | None] = field(default_factory=dict)  # each one's field, if it has one
    warnings: list[str] = field(default_factory=list)
    labels: str | None = None  # their fingerprint
    forgotten: int = 0  # the rows that were left out for that reason

    def noting_columns(self, entries: Iterable[Entry], options: ReadOptions) -> Iterator[Entry]:
        """Yields every entry, and fills in `columns` on the way."""
        previous: tuple[str, ...] = ()
        for entry in entries:
            if entry.columns != previous:
                previous = entry.columns
                fields = {column: name for name, column in match_columns(previous, options).items()}
                for column in previous:
                    self.columns[column] = self.columns.get(column) or fields.get(column)
            yield entry

    def require_named_columns(self, options: ReadOptions) -> None:
        """A misspelt name for an optional column would otherwise go unnoticed."""
        for name in ("title", "topic", "date"):
            column = getattr(options, COLUMN_OPTIONS[name])
            if column and self.columns and name not in self.columns.values():
                cause = missing_column(name, self.columns)
                raise GistmillError(f"There is no {column!r}, so {cause}")

    def describe(self) -> list[str]:
        """Lines for the user."""
        lines = []
        if self.files.keys() & SPLITS:
            listed = (f"{split}: {_short_list(files)}" for split, files in self.files.items())
            lines.append(f"Files for {'; '.join(listed)}")
        if used := [f"{c!r} as {_FIELDS.get(f, f)}" for c, f in self.columns.items() if f]:
            lines.append(f"Columns used: {', '.join(used)}")
        if unused := [repr(column) for column, name in self.columns.items() if not name]:
            advice = "See --title-column, --topic-column and --date-column."
            lines.append(f"Columns not used: {_short_list(unused, 30)}. {advice}")
        if self.forgotten:
            lines.append(f"Left out {self.forgotten:,} forgotten, which the corpus still has")
        return lines + self.warnings

    def save(self, path: Path) -> None:
        write_text(path, json.dumps(asdict(self)))

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**json.loads(path.read_bytes()))


def _short_list(names: list[str], most: int = _NAMES_IN_MESSAGE) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
