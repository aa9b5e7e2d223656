"""Reads a file or a folder of files, one record at a time."""

import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from gistmill.corpus.columns import normalized_name
from gistmill.corpus.documents import DOCUMENTS
from gistmill.corpus.fields import make_record, row_id
from gistmill.corpus.files import Row, extension
from gistmill.corpus.folders import corpus_files
from gistmill.corpus.formats import read_rows
from gistmill.corpus.options import ReadOptions
from gistmill.corpus.splits import SPLITS, splits_of
from gistmill.errors import GistmillError
from gistmill.record import Record


@dataclass(frozen=True)
class Entry:
    """A record, or the reason that its row could not be read."""

    id: str
    origin: str  # its file and line
    split: str | None  # if its file's name gives one
    record: Record | None = None
    error: str | None = None
    columns: tuple[str, ...] = ()  # of its row, if it is from a table
    cells: dict[str, Any] = field(default_factory=dict)  # of the columns in `keep` that it has
    file: str = ""  # its path within the corpus

    def checked(self) -> Record:
        """The record. A bad row raises."""
        if self.record is None:
            raise GistmillError(self.error)
        return self.record


def read_corpus(
    path: str | os.PathLike[str],
    options: ReadOptions | None = None,
    *,
    references: bool = True,
    keep: Collection[str] = (),
) -> Iterator[Entry]:
    """Every row, in order. A bad row is an entry with an error; a bad file raises.

    Args:
        path: A table, a document, or a folder of them.
        options: The columns, encoding and language, where they shouldn't be detected.
        references: If false, the columns that only training reads are ignored.
        keep: Columns whose values each record's entry has too, under these names.

    Example:
        >>> records = [entry.record for entry in read_corpus("news.csv") if not entry.error]
    """
    path, options = Path(path), options or ReadOptions()
    for file, split in files_by_split(path).items():
        name = file.relative_to(path) if path.is_dir() else Path(file.name)
        for where, row in _rows(file, options, is_only_file=not path.is_dir()):
            origin = f"{name.as_posix()}, {where}" if where else name.as_posix()
            if isinstance(row, str):
                yield Entry(origin, origin, split, error=f"{origin}: {row}.")
                continue
            try:
                record = make_record(row, options, references)
            except GistmillError as error:
                known_id, message = row_id(row, options) or origin, f"{origin}: {error}"
                yield Entry(known_id, origin, split, error=message, cells=_cells(row, keep))
                continue
            if not where:
                record = replace(record, id=name.as_posix().removesuffix(".txt"))
            columns, cells = tuple(row) if where else (), _cells(row, keep)
            yield Entry(record.id, origin, split, record, None, columns, cells, name.as_posix())


def _cells(row: dict[str, Any], names: Collection[str]) -> dict[str, Any]:
    values = {normalized_name(column): value for column, value in row.items()} if names else {}
    return {name: values[key] for name in names if (key := normalized_name(name)) in values}


def _rows(file: Path, options: ReadOptions, is_only_file: bool) -> Iterator[Row]:
    """In a folder of documents, one that can't be read is one bad record."""
    try:
        yield from read_rows(file, options)
    except GistmillError as error:
        if is_only_file or extension(file) not in DOCUMENTS:
            raise
        yield "", str(error).removeprefix(f"{file} ").removesuffix(".")


def read_records(path: str | os.PathLike[str], options: ReadOptions | None = None) -> list[Record]:
    """All the records. The arguments are those of `read_corpus`, but a bad row raises."""
    return [entry.checked() for entry in read_corpus(path, options)]


def files_by_split(path: Path) -> dict[Path, str | None]:
    """Each file with the split that its name gives, in the order of reading: unsplit ones last."""
    files = corpus_files(path)
    if not path.is_dir():
        return dict.fromkeys(files)
    splits = zip(files, splits_of([file.relative_to(path) for file in files]), strict=True)
    return dict(sorted(splits, key=lambda pair: (*SPLITS, None).index(pair[1])))
