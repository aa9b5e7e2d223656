"""Finds a corpus's files, and tells when they change."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from gistmill.corpus.files import extension
from gistmill.corpus.formats import READERS, SUMMARY_SUFFIX, summary_file
from gistmill.errors import GistmillError
from gistmill.hashing import checksum, digest

_NOT_DATA = {"readme", "license", "licence", "dataset_info", "dataset_dict"}
_HIDDEN = (".", "~$", "__MACOSX", "lost+found")


def corpus_files(path: Path) -> list[Path]:
    """The files that hold records, sorted."""
    if not path.exists():
        raise GistmillError(f"{path} doesn't exist. Give a file or a folder of files.")
    if not path.is_dir():
        # A link's own name may not tell the kind of file.
        return [path.resolve() if path.is_symlink() and extension(path) not in READERS else path]
    found = (folder / name for folder, names in _walk(path) for name in names)
    if not (files := sorted(file for file in found if _is_data(file.relative_to(path)))):
        raise GistmillError(f"{path} holds no file of these kinds: {', '.join(READERS)}.")
    return files


def is_part_of(path: Path, corpus: Path) -> bool:
    """Whether writing to `path` would change the corpus or add to it."""
    parts = [corpus]
    with suppress(GistmillError):  # it is one file, or has a folder that can't be read
        for folder, names in _walk(corpus):
            parts += [folder, *filter(Path.is_symlink, (folder / name for name in names))]
    path = path.resolve()
    return any(path.is_relative_to(part.resolve()) for part in parts)


def stat_hash(corpus: Path) -> str:
    """A hash of the files' sizes and times. It notices any change without reading a file."""
    statuses = {str(file): file.stat() for file in _files_read(corpus)}
    return digest(
        {n: (s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for n, s in statuses.items()}
    )


def fingerprint(corpus: Path) -> str:
    """A hash of the names and bytes of every file that the corpus is read from."""

    def content(file: Path) -> str | None:
        return checksum(file) if os.access(file, os.R_OK) else None

    names = {
        file: file.relative_to(corpus) if corpus.is_dir() else file.name
        for file in _files_read(corpus)
    }
    return digest({str(name): content(file) for file, name in names.items()})


def last_change(corpus: Path) -> float:
    """When a file of the corpus was last modified, in seconds since the epoch."""
    return max((file.stat().st_mtime for file in _files_read(corpus)), default=0)


def _files_read(corpus: Path) -> list[Path]:
    files = corpus_files(corpus)
    return [file for file in (*files, *map(summary_file, files)) if file.is_file()]


def _walk(top: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each folder once, with its files' names. Links come last, so a folder keeps its own name."""
    queue, seen = deque([top]), set(top.resolve().parents)  # a link upwards leaves the corpus
    while queue:
        folder = queue.popleft()
        if (real := folder.resolve()) in seen:
            continue
        seen.add(real)
        try:
            entries = [entry for entry in os.scandir(folder) if not entry.name.startswith(_HIDDEN)]
        except OSError as error:
            raise GistmillError(f"{folder} can't be read: {error.strerror}.") from error
        names = []
        for entry in sorted(entries, key=lambda entry: entry.name):
            if entry.is_dir():
                (queue.append if entry.is_symlink() else queue.appendleft)(folder / entry.name)
            elif entry.is_file() or entry.is_symlink():  # a broken link is reported when it is read
                names.append(entry.name)
        yield folder, names


def _is_data(name: Path) -> bool:
    return (
        extension(name) in READERS
        and not name.name.lower().endswith(SUMMARY_SUFFIX)
        and name.with_suffix("").as_posix().lower() not in _NOT_DATA
    )
