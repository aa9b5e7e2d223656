"""Turns one row into a record."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from gistmill.corpus.columns import match_columns, missing_column, normalized_name
from gistmill.corpus.lists import parsed_list
from gistmill.corpus.options import ReadOptions
from gistmill.errors import GistmillError
from gistmill.hashing import digest
from gistmill.record import Provenance, Record
from gistmill.text.languages import language_code
from gistmill.text.words import has_words

# Under these names, a list is the bullets or sentences of one summary.
_SUMMARY_PARTS = {"highlights", "abstract"}
# Only under these may a cell hold a list; any other cell is text as typed.
_LIST_COLUMNS = {
    "documents",
    "texts",
    "articles",
    "references",
    "summaries",
    "extracts",
    *_SUMMARY_PARTS,
}
_SURROGATE = re.compile("[\ud800-\udfff]")
_INPUT_FIELDS = ("documents", "id", "language", "title", "topic", "query")


def make_record(row: dict[str, Any], options: ReadOptions, references: bool = True) -> Record:
    """The record in one row. A row that can't be one raises.

    Args:
        row: Each column's name and value.
        options: Which columns to use, and the language.
        references: If false, the columns that only training reads are ignored.
    """
    columns = tuple(row)
    matched = (
        match_columns(columns, options)
        if references
        else match_columns(columns, options, _INPUT_FIELDS)
    )
    if options.required not in matched:
        raise missing_column(options.required, columns)
    values = {field: _cell(row[column], column) for field, column in matched.items()}

    def single(field: str) -> str | None:
        try:
            text = _string(values.get(field), field).strip()
            return (language_code(text) if text and field == "language" else text) or None
        except GistmillError:
            # Under another tool's name, such as `category`, a value may mean something else.
            # An odd date is only a missing one.
            if field == "id" or normalized_name(matched[field]) == field != "date":
                raise
            return None

    summaries = tuple(filter(has_words, _strings(values.get("references"), "summary")))
    if summaries and normalized_name(matched["references"]) in _SUMMARY_PARTS:
        summaries = ("\n".join(summaries),)
    record = Record(
        documents=_strings(values.get("documents"), "text"),
        id=single("id") or "",
        references=summaries,
        language=language_code(options.language) if options.language else single("language"),
        title=single("title"),
        topic=single("topic"),
        query=single("query"),
        extracts=tuple(_strings(picks, "extracts") for picks in _list(values.get("extracts"))),
        date=single("date"),
        provenance=_provenance(row.get("provenance")) if summaries else None,
    )
    return record if record.id else replace(record, id=content_id(record))


def content_id(record: Record) -> str:
    """An id for a record that states none."""
    return digest(record.text_key, record.query)


def row_id(row: dict[str, Any], options: ReadOptions) -> str | None:
    """The id that a row states, if it can be read."""
    with suppress(GistmillError, KeyError):
        column = match_columns(tuple(row), options, ("id",))["id"]
        return _string(row[column], "id").strip() or None
    return None


def _provenance(value: Any) -> Provenance | None:
    """A dataset version may be read as a corpus, and its labels must not pass for people's."""
    match value:
        case {"origin": "teacher" | "person" as origin, "author": str(who), "time": str(time)}:
            return Provenance(origin, _string(who, "author"), time, value.get("suggested") is True)
    return None


def _cell(value: Any, column: str) -> Any:
    if (
        isinstance(value, str)
        and value.startswith("[")
        and normalized_name(column) in _LIST_COLUMNS
    ):
        return parsed_list(value)
    return value


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


def _strings(value: Any, field: str) -> tuple[str, ...]:
    return tuple(_string(item, field) for item in _list(value))


def _string(value: Any, field: str) -> str:
    if value is None:
        return ""
    if value is ...:
        raise GistmillError(
            f"the {field} is a list that numpy cut short with '...'. Save the table as Parquet, "
            "or turn its arrays into lists first."
        )
    if type(value) not in (str, int):
        raise GistmillError(f"the {field} must be text, not {type(value).__name__}.")
    # JSON can spell half a surrogate pair, which no file can hold.
    return _SURROGATE.sub("\ufffd", str(value))
