"""What `ingest` notes about each row of a corpus. Screening and checks use these as columns."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gistmill_flows.workspace.files import read_jsonl


@dataclass(frozen=True)
class IngestedEntry:
    """An unreadable or empty row has None for all that couldn't be measured."""

    id: str
    origin: str  # its file and line
    error: str | None = None  # why it is unreadable
    split: str | None = None  # None if the split is by date, and its story has none
    text_key: str | None = None  # equal for copies of a text
    story: str | None = None  # the `text_key` of its story's earliest known record
    copy_group: int | None = None  # equal for near copies
    order_in_story: int | None = None  # 0 for the earliest known record
    date: str | None = None  # in ISO 8601
    query: str | None = None  # as tokens, so that case and spacing don't matter
    language: str | None = None  # as given, or else as detected
    detected: str | None = None  # the detected language
    text_tokens: int | None = None
    references: int | None = None  # how many it has
    reference_tokens: int | None = None  # of the shortest
    overlap: float | None = None  # the largest share of a reference's terms that the text has
    reference_key: str | None = None  # equal for the same references
    label_origin: str | None = None  # "teacher" or "person"; None for the corpus's own reference
    label_time: str | None = None
    suggested: bool | None = None  # whether the label began as a model's summary
    record: dict[str, Any] | None = None  # the `Record` as it was read, as JSON

    def to_json(self) -> dict[str, Any]:
        return {name: v for name, v in vars(self).items() if v is not None or name == "error"}


def read_entries(path: Path) -> Iterator[IngestedEntry]:
    return (IngestedEntry(**row) for row in read_jsonl(path))
