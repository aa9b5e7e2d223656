"""A batch is summarized in chunks. This is the part that the local and Ray engines share."""

import json
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from gistmill.corpus import Entry
from gistmill.errors import GistmillError
from gistmill.length import Length
from gistmill.summarizer import Summarizer
from gistmill_flows.scoring.kept_columns import kept_cells


class ScoredChunk(NamedTuple):
    lines: list[bytes]  # each entry's output row, as a line of JSON
    errors: list[str]  # a message for each of those that failed


@dataclass(frozen=True)
class ChunkScorer:
    """What an engine sends to each of its processes."""

    summarizer: Summarizer
    length: Length | None
    query: str | None  # for every record, whatever it says itself
    keep: tuple[str, ...] = ()  # columns of the input

    def score(self, chunk: list[Entry]) -> ScoredChunk:
        records = [entry.record for entry in chunk if entry.record]
        if self.query:
            records = [replace(record, query=self.query) for record in records]
        results = iter(self.summarizer.summarize_records(records, self.length))
        rows = [
            self.summarizer.row(e.id, next(results) if e.record else GistmillError(e.error))
            | kept_cells(e, self.keep)
            for e in chunk
        ]
        lines = [json.dumps(row, ensure_ascii=False).encode() + b"\n" for row in rows]
        return ScoredChunk(lines, [error_message(row) for row in rows if "error" in row])


def error_message(row: dict[str, Any]) -> str:
    """A failed row's error, with the record's id, which may be its file and line."""
    names_its_id = row["error"].startswith(f"{row['id']}:")
    return row["error"] if names_its_id else f"id {row['id']}: {row['error']}"
