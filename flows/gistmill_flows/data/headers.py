"""Looks at which columns a table has, without making records of its rows."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from gistmill.corpus import ReadOptions
from gistmill.corpus.columns import match_columns, missing_column, normalized_name
from gistmill.corpus.documents import DOCUMENTS
from gistmill.corpus.files import extension
from gistmill.corpus.formats import READERS, read_rows
from gistmill.errors import GistmillError

_FIRST_ROWS = 20  # more than one, since rows of JSON may differ


def is_table(path: Path) -> bool:
    return path.is_file() and extension(path) in READERS and extension(path) not in DOCUMENTS


def first_columns(table: Path, options: ReadOptions) -> set[str]:
    """The normalized names in a table's first rows. A header is found only by its text column."""
    with suppress(GistmillError):
        rows = islice(_columns_of_rows(table, options), _FIRST_ROWS) if is_table(table) else ()
        return {normalized_name(column) for row in rows for column in row}
    return set()


def require_text(corpus: Path, options: ReadOptions) -> None:
    """Refuses a table in which no row has a column for the text."""
    first_complaint = None
    for columns in _columns_of_rows(corpus, options) if is_table(corpus) else ():
        try:
            if "documents" in match_columns(columns, options):
                return
        except GistmillError:
            return  # validation will name the row
        first_complaint = first_complaint or missing_column("documents", columns)
    if first_complaint:
        raise GistmillError(f"{corpus}: {first_complaint}")


def _columns_of_rows(table: Path, options: ReadOptions) -> Iterator[tuple[str, ...]]:
    return (tuple(row) for _, row in read_rows(table, options) if isinstance(row, dict))
