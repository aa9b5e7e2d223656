"""The value that each record has for `evaluate --by COLUMN`."""

import logging
from collections.abc import Sequence

from gistmill.corpus import Entry
from gistmill.corpus.columns import normalized_name
from gistmill.corpus.date_column import DateColumn
from gistmill.corpus.dates import DateOrder
from gistmill.errors import GistmillError, unknown
from gistmill.text.languages import detect_language
from gistmill.text.markup import plain_text
from gistmill.text.words import nfc

log = logging.getLogger("gistmill")


def slice_labels(
    entries: Sequence[Entry], column: str, order: DateOrder | None
) -> list[str | None]:
    """A column of that name, or else the language, topic or month. The entries kept that column."""
    name, records = normalized_name(column), [entry.checked() for entry in entries]
    if name == "language":  # the field, so that "EN" and "English" are one slice
        return [r.language or detect_language([*map(plain_text, r.documents)]) for r in records]
    if any(column in entry.cells for entry in entries):
        return [_label(entry.cells.get(column)) for entry in entries]
    if name == "topic" and any(record.topic for record in records):
        return [_label(record.topic) for record in records]
    if name == "month":
        return _months(entries, order)
    raise unknown("column", column, {each for entry in entries for each in entry.columns})


def _label(cell: object) -> str | None:
    text = (
        ", ".join(map(str, cell)) if isinstance(cell, list) else "" if cell is None else str(cell)
    )
    return " ".join(nfc(text).split()) or None


def _months(entries: Sequence[Entry], order: DateOrder | None) -> list[str | None]:
    column = DateColumn()
    for entry in entries:
        column.add(entry)
    found = column.read(order)
    if found.ambiguous or not any(found.dates):
        missing = "--by month needs dates. Name their column with --date-column."
        raise GistmillError(found.ambiguous or found.unreadable or missing)
    if found.unreadable:
        log.warning("Some dates are not used. %s", found.unreadable)
    return [date and date[:7] for date in found.dates]
