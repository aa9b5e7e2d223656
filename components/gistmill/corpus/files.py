"""Opens users' files, and translates what goes wrong."""

import gzip
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from gistmill.errors import GistmillError
from gistmill.text.limits import MAX_CHARACTERS, MAX_LINE, MAX_WHOLE_FILE

# Where in the file, and either the values or what is wrong with them.
Row = tuple[str, dict[str, Any] | str]

STANDARD_INPUT = Path("-")


def extension(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_text(path: Path, encoding: str | None, errors: str = "strict") -> Iterator[TextIO]:
    """Line ends stay as they are, so that offsets lead back to the file."""
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    source = sys.stdin.fileno() if path == STANDARD_INPUT else path
    if encoding is None or re.fullmatch("(?i)utf.?8", encoding):
        encoding = "utf-8-sig"
    try:
        with opener(source, "rt", encoding=encoding, errors=errors, newline="") as file:
            yield file
    except UnicodeError as error:
        raise wrong_encoding(path) from error
    except (OSError, EOFError, LookupError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise GistmillError(f"{_name(path)} can't be read: {cause}.") from error


def read_text(path: Path, encoding: str | None = None, limit: int = MAX_CHARACTERS) -> str:
    with open_text(path, encoding) as file:
        return within_limit(_checked(file.read(limit + 1), path), path, limit)


def within_limit(text: str, path: Path, limit: int = MAX_CHARACTERS) -> str:
    if len(text) > limit:
        raise too_large(path, limit, "characters")
    return text


def too_large(path: Path, limit: int, unit: str) -> GistmillError:
    return GistmillError(f"{_name(path)} is past the limit of {limit:,} {unit}. Split it.")


def lines(file: TextIO, path: Path) -> Iterator[str]:
    while line := file.readline(MAX_LINE + 1):
        if len(line) > MAX_LINE:
            raise GistmillError(f"{path} has a line past the limit of {MAX_LINE:,} characters.")
        yield _checked(line, path)


@contextmanager
def parsing(path: Path, kind: str, whole: bool = True) -> Iterator[None]:
    """For a library that reads a binary format. Each has errors of its own for a damaged file."""
    try:
        if whole and _unpacked_size(path) > MAX_WHOLE_FILE:
            raise too_large(path, MAX_WHOLE_FILE, "bytes")
        yield
    except GistmillError:
        raise
    except ImportError as error:
        raise GistmillError(f"To read {path}, install gistmill's `documents` extra.") from error
    except Exception as error:
        raise GistmillError(f"{path} can't be read as {kind}: {error}.") from error


def _unpacked_size(path: Path) -> int:
    if not zipfile.is_zipfile(path):
        return path.stat().st_size
    with zipfile.ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())


def _name(path: Path) -> str:
    return "The input" if path == STANDARD_INPUT else str(path)


def wrong_encoding(path: Path) -> GistmillError:
    return GistmillError(
        f"{_name(path)} isn't text in the expected encoding. Save it as UTF-8, or name its "
        "encoding, such as --encoding cp1252, utf-16 or gb18030."
    )


def _checked(text: str, path: Path) -> str:
    if text[:200].count("\0") > 3:  # UTF-16 can pass for UTF-8
        raise wrong_encoding(path)
    return text
