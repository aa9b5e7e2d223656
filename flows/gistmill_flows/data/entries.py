"""What `ingest` notes about each row of a corpus. Screening and checks use these as columns."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# A line's last field. No string can hold this, since a quote there is escaped.
_RECORD_FIELD = b', "record": '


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

    def to_line(self, record_json: bytes) -> bytes:
        """A line of JSON, for an entry whose record is kept apart, and is encoded already."""
        fields = {name: v for name, v in vars(self).items() if v is not None or name == "error"}
        opening = json.dumps(fields, ensure_ascii=False).encode().removesuffix(b"}")
        return opening + (_RECORD_FIELD + record_json if record_json else b"") + b"}\n"


def read_entries(path: Path, *, records: bool = True) -> Iterator[IngestedEntry]:
    """Without `records`, which are most of the file, they aren't parsed, and `record` is None."""
    with path.open("rb") as file:
        for line in file:
            opening, has_record, _ = line.partition(_RECORD_FIELD)
            wanted = opening + b"}" if has_record and not records else line
            yield IngestedEntry(**json.loads(wanted))
