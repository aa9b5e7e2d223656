"""Reads a file or a folder of files, one record at a time."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from gistmill.corpus.documents import DOCUMENTS
from gistmill.corpus.fields import make_record, row_id
from gistmill.corpus.files import Row, extension
from gistmill.corpus.formats import READERS, SUMMARY_SUFFIX, read_rows
from gistmill.corpus.options import ReadOptions
from gistmill.errors import GistmillError
from gistmill.record import Record

SPLITS = ("train", "validation", "test")

_SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validation", "valid", "val", "dev"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}
_SHARD = re.compile(r"[-_]\d+(-of-\d+)?$")
_NOT_DATA = {"readme", "license", "licence", "dataset_info", "dataset_dict"}


@dataclass(frozen=True)
class Entry:
    """A record, or the reason that its row could not be read."""

    id: str
    origin: str  # its file and line
    split: str | None  # if its file's name gives one
    record: Record | None = None
    error: str | None = None

    def checked(self) -> Record:
        """The record. A bad row raises."""
        if self.record is None:
            raise GistmillError(self.error)
        return self.record


def read_corpus(
    path: str | os.PathLike[str], options: ReadOptions | None = None, *, references: bool = True
) -> Iterator[Entry]:
    """Every row, in order. A bad row is an entry with an error; a bad file raises."""
    path, options = Path(path), options or ReadOptions()
    for file in corpus_files(path):
        name = file.relative_to(path) if path.is_dir() else Path(file.name)
        split = _split_of(name) if path.is_dir() else None
        for where, row in _rows(file, options, alone=file == path):
            origin = f"{name.as_posix()}, {where}" if where else name.as_posix()
            if isinstance(row, str):
                yield Entry(origin, origin, split, error=f"{origin}: {row}.")
                continue
            try:
                record = make_record(row, options, references)
            except GistmillError as error:
                yield Entry(
                    row_id(row, options) or origin, origin, split, error=f"{origin}: {error}"
                )
                continue
            if not where:
                record = replace(record, id=name.as_posix().removesuffix(".txt"))
            yield Entry(record.id, origin, split, record)


def _rows(file: Path, options: ReadOptions, alone: bool) -> Iterator[Row]:
    """In a folder of documents, one that can't be read is one bad record."""
    try:
        yield from read_rows(file, options)
    except GistmillError as error:
        if alone or extension(file) not in DOCUMENTS:
            raise
        yield "", str(error).removeprefix(f"{file} ").removesuffix(".")


def read_records(path: str | os.PathLike[str], options: ReadOptions | None = None) -> list[Record]:
    """All the records. The first bad row raises."""
    return [entry.checked() for entry in read_corpus(path, options)]


def corpus_files(path: Path) -> list[Path]:
    if not path.exists():
        raise GistmillError(f"{path} doesn't exist. Give a file or a folder of files.")
    if not path.is_dir():
        return [path]
    files = [file for file in sorted(path.rglob("*")) if _is_data(file.relative_to(path))]
    if not (files := [file for file in files if file.is_file()]):
        raise GistmillError(f"{path} holds no file of these kinds: {', '.join(READERS)}.")
    order = (None, *SPLITS)
    return sorted(files, key=lambda file: order.index(_split_of(file.relative_to(path))))


def named_splits(path: Path) -> set[str]:
    """The splits that a folder has files for."""
    files = corpus_files(path) if path.is_dir() else []
    return {split for file in files if (split := _split_of(file.relative_to(path)))}


def _is_data(name: Path) -> bool:
    return (
        extension(name) in READERS
        and not name.name.lower().endswith(SUMMARY_SUFFIX)
        and name.with_suffix("").as_posix().lower() not in _NOT_DATA
        and not any(part.startswith((".", "~$", "__MACOSX")) for part in name.parts)
    )


def _split_of(name: Path) -> str | None:
    # One text file is one record, so its own name is no split's.
    parts = name.parts[:-1] if extension(name) in DOCUMENTS else name.parts
    stems = (_SHARD.sub("", part.lower().split(".")[0]) for part in parts)
    return next((_SPLIT_NAMES[stem] for stem in stems if stem in _SPLIT_NAMES), None)
