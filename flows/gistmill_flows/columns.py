"""Looks at a corpus's columns, so that a user names them once and soon hears of a missing one."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from gistmill.corpus import ReadOptions
from gistmill.corpus.columns import match_columns, missing_column, plain
from gistmill.corpus.documents import DOCUMENTS
from gistmill.corpus.files import extension
from gistmill.corpus.folders import corpus_files
from gistmill.corpus.formats import READERS, read_rows
from gistmill.errors import GistmillError
from gistmill_flows.settings import Dataset
from gistmill_flows.workspace import Workspace

log = logging.getLogger("gistmill")

COLUMN_OPTIONS = ("text_column", "summary_column", "id_column")

_ROWS = 20  # that are looked at, since rows of JSON may differ


def with_known_columns(
    given: ReadOptions, paths: Sequence[Path], workspace: Path | None, model: str | None = None
) -> ReadOptions:
    """Adds the column names that the model was trained with, or else the workspace's only name."""
    place = Workspace.locate(workspace)
    datasets = place.settings().datasets if place.exists else {}
    name = (model or "").replace("@", "/").partition("/")[0]
    if name not in datasets:
        if len(datasets) != 1:
            return given
        [name] = datasets
    if found := shared_columns(datasets[name], paths, given):
        log.info("Columns, as for %s: %s", name, ", ".join(map(repr, found.values())))
    return replace(given, **found)


def shared_columns(dataset: Dataset, paths: Sequence[Path], given: ReadOptions) -> dict[str, str]:
    """Those of the dataset's column names that weren't given, and that the first table has."""
    named = dataset.model_dump(include=set(COLUMN_OPTIONS), exclude_none=True)
    if not (wanted := {key: column for key, column in named.items() if not getattr(given, key)}):
        return {}
    tables = (file for path in paths if path.exists() for file in corpus_files(path))
    if table := next(filter(_is_table, tables), None):
        present = first_columns(table, replace(given, **wanted)) or first_columns(table, given)
        return {key: column for key, column in wanted.items() if plain(column) in present}
    return {}


def first_columns(table: Path, options: ReadOptions) -> set[str]:
    """The plain names in a table's first rows. A header is found only by its text column."""
    with suppress(GistmillError):
        rows = islice(_columns(table, options), _ROWS) if _is_table(table) else ()
        return {plain(column) for row in rows for column in row}
    return set()


def check_columns(corpus: Path, options: ReadOptions) -> None:
    """Refuses a table in which no row has a column for the text and one for the summary."""
    first = None
    for columns in _columns(corpus, options) if _is_table(corpus) else ():
        try:
            matched = match_columns(columns, options)
        except GistmillError:
            return  # validation names the row
        if not (
            missing := [field for field in ("documents", "references") if field not in matched]
        ):
            return
        first = first or missing_column(missing[0], columns)
    if first:
        raise GistmillError(f"{corpus}: {first}")


def _is_table(path: Path) -> bool:
    return path.is_file() and extension(path) in READERS and extension(path) not in DOCUMENTS


def _columns(table: Path, options: ReadOptions) -> Iterator[tuple[str, ...]]:
    return (tuple(row) for _, row in read_rows(table, options) if isinstance(row, dict))
