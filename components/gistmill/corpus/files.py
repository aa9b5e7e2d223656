"""Opens users' files, and turns what goes wrong into messages that name the file."""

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
    """In lower case, and before any .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def opener(path: Path) -> Any:
    """The `open` that reads this file, gzipped or not."""
    return gzip.open if path.suffix.lower() == ".gz" else open


@contextmanager
def open_text(path: Path, encoding: str | None, errors: str = "strict") -> Iterator[TextIO]:
    """Opens a file or standard input. Line ends stay as they are, so offsets match the file."""
    source = sys.stdin.fileno() if path == STANDARD_INPUT else path
    if encoding is None or re.fullmatch("(?i)utf.?8", encoding):
        encoding = "utf-8-sig"
    try:
        with opener(path)(source, "rt", encoding=encoding, errors=errors, newline="") as file:
            yield file
    except UnicodeError as error:
        raise wrong_encoding(path) from error
    except (OSError, EOFError, LookupError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise GistmillError(f"{_name(path)} can't be read: {cause}.") from error


def read_text(path: Path, encoding: str | None = None, limit: int = MAX_CHARACTERS) -> str:
    with open_text(path, encoding) as file:
        return within_limit(_check_encoding(file.read(limit + 1), path), path, limit)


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
        yield _check_encoding(line, path)


@contextmanager
def parsing(path: Path, kind: str, whole: bool = True) -> Iterator[None]:
    """Turns any error of a library that reads this `kind` of file into a `GistmillError`.

    A file that the library loads `whole` is refused first if it is too large.
    """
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


def _check_encoding(text: str, path: Path) -> str:
    if text[:200].count("\0") > 3:  # UTF-16 can pass for UTF-8
        raise wrong_encoding(path)
    return text
