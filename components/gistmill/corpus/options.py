"""What a user can say about how to read a corpus."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class ReadOptions:
    """Anything left as None is detected.

    Args:
        text_column: The column that holds the text, or a list of texts.
        summary_column: The column that holds the reference summary, or a list of them.
        id_column: The column that holds each record's id.
        encoding: Of the files. By default UTF-8, or whatever a web page declares.
        language: The language of every record, even one that states another.
        title_column: The column that holds the headline.
        topic_column: The column that holds the category.
        date_column: The column that holds the date of publication.
    """

    required: ClassVar[str] = "documents"  # the field of `Record` that a table must have

    text_column: str | None = None
    summary_column: str | None = None
    id_column: str | None = None
    encoding: str | None = None
    language: str | None = None
    title_column: str | None = None
    topic_column: str | None = None
    date_column: str | None = None


class SummaryOptions(ReadOptions):
    """For a table of summaries, which may name each text by its id alone."""

    required = "references"
