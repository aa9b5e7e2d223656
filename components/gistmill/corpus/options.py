"""What a user can say about how to read a corpus."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    text_column: str | None = None
    summary_column: str | None = None
    id_column: str | None = None
    encoding: str | None = None  # UTF-8 when None
    language: str | None = None  # for every record, whatever it says itself
