"""Turns one file into rows of named values."""

import csv
import gzip
import json
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from gistmill.corpus.columns import missing_column, plain, text_names
from gistmill.corpus.options import ReadOptions
from gistmill.errors import GistmillError
from gistmill.limits import MAX_CHARACTERS, MAX_LINE

# Where in the file, and either the values or what is wrong with them.
Row = tuple[str, dict[str, Any] | str]

STANDARD_INPUT = Path("-")
SUMMARY_SUFFIX = ".summary.txt"
_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 30  # lines


def extension(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_rows(path: Path, options: ReadOptions) -> Iterator[Row]:
    if extension(path) not in READERS:
        raise GistmillError(
            f"{path} is of a kind that gistmill doesn't read. Save it as one of: "
            f"{', '.join(READERS)}."
        )
    return READERS[extension(path)](path, options)


def read_text(path: Path, encoding: str | None = None) -> str:
    """A whole file, with its line ends as they are, so that offsets lead back to it."""
    with _open(path, encoding) as file:
        text = file.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise GistmillError(f"{path} has over {MAX_CHARACTERS:,} characters. Split it into parts.")
    return _checked(text, path)


@contextmanager
def _open(path: Path, encoding: str | None) -> Iterator[TextIO]:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    source = sys.stdin.fileno() if path == STANDARD_INPUT else path
    utf8 = encoding is None or plain(encoding) == "utf8"
    try:
        with opener(source, "rt", encoding="utf-8-sig" if utf8 else encoding, newline="") as file:
            yield file
    except UnicodeError as error:
        raise _wrong_encoding(path) from error
    except (OSError, EOFError, LookupError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise GistmillError(f"{path} can't be read: {cause}.") from error


def _wrong_encoding(path: Path) -> GistmillError:
    name = "The input" if path == STANDARD_INPUT else path
    return GistmillError(
        f"{name} isn't text in the expected encoding. Save it as UTF-8, or name its encoding, "
        "such as --encoding cp1252, utf-16 or gb18030."
    )


def _checked(text: str, path: Path) -> str:
    if text[:200].count("\0") > 3:  # UTF-16 can pass for UTF-8
        raise _wrong_encoding(path)
    return text


def _lines(file: TextIO, path: Path) -> Iterator[str]:
    while line := file.readline(MAX_LINE + 1):
        if len(line) > MAX_LINE:
            raise GistmillError(f"{path} has a line of over {MAX_LINE:,} characters. Split it.")
        yield _checked(line, path)


def _decode(text: str) -> Any:
    # Numbers stay as typed, so that the id 1.10 isn't 1.1.
    return json.loads(text, parse_int=str, parse_float=str, parse_constant=lambda _: None)


def _as_row(value: Any) -> dict[str, Any] | str:
    return value if isinstance(value, dict) else "a JSON object was expected"


def _json_lines(path: Path, options: ReadOptions) -> Iterator[Row]:
    with _open(path, options.encoding) as file:
        for number, line in enumerate(_lines(file, path), 1):
            if line := line.strip().lstrip("\ufeff"):
                try:
                    yield f"line {number}", _as_row(_decode(line))
                except (ValueError, RecursionError) as error:
                    yield f"line {number}", f"broken JSON ({getattr(error, 'msg', 'too deep')})"


def _json(path: Path, options: ReadOptions) -> Iterator[Row]:
    with _open(path, options.encoding) as file:
        text = _checked(file.read(), path)
    try:
        value = _decode(text) if text.strip() else []
    except (ValueError, RecursionError) as error:
        if getattr(error, "msg", "") != "Extra data":
            raise GistmillError(f"{path} is broken JSON: {error}.") from error
        yield from _json_lines(path, options)  # JSON Lines often go by .json
        return
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        yield f"item {number}", _as_row(item)


def _table(path: Path, options: ReadOptions) -> Iterator[Row]:
    csv.field_size_limit(MAX_LINE)
    with _open(path, options.encoding) as file:
        lines = _lines(file, path)
        top = list(islice(lines, _HEADER_WITHIN))
        if not any(map(str.strip, top)):
            return
        above, delimiter, header = _find_header(top, path, options)
        reader = csv.reader(
            chain(top[above + 1 :], lines),
            delimiter=delimiter,
            strict=True,
            skipinitialspace=f"{delimiter} " in top[above],
        )
        while True:
            where = f"line {above + reader.line_num + 2}"
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                # Past a stray quote there is no telling where rows begin.
                raise GistmillError(
                    f"{path}, {where}: {error}. Quote the whole cell and double its own quotes."
                ) from error
            if any(map(str.strip, cells[len(header) :])):
                yield where, f"more cells than columns; quote any cell that holds {delimiter!r}"
            elif any(map(str.strip, cells)) and [cell.strip() for cell in cells] != header:
                yield where, {name: cell for name, cell in zip(header, cells, strict=False) if name}


def _find_header(top: list[str], path: Path, options: ReadOptions) -> tuple[int, str, list[str]]:
    """The first line that names the text column: its index, its delimiter and its cells."""
    names = text_names(options)
    widest: list[str] = []
    found: list[tuple[int, str, list[str]]] = []
    for index, line in enumerate(top):
        for delimiter in "\t" + _DELIMITERS if extension(path) == ".tsv" else _DELIMITERS:
            [cells] = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
            cells = [cell.strip() for cell in cells]
            if any(len(cell) < 100 and plain(cell) in names for cell in cells):
                found.append((index, delimiter, cells))
            if len(widest) < 2 and sum(map(bool, cells)) > len(widest):
                widest = [cell for cell in cells if cell]
    if not found:
        raise GistmillError(f"{path}: {missing_column('documents', widest)}")
    # A title such as "Articles" names the column too, but has no other cell.
    several = [header for header in found if sum(map(bool, header[2])) > 1]
    index, delimiter, cells = (several or found)[0]
    if repeated := [cell for cell in cells if cell and cells.count(cell) > 1]:
        raise GistmillError(f"{path} has two columns named {repeated[0]!r}. Rename one.")
    return index, delimiter, cells


def _text(path: Path, options: ReadOptions) -> Iterator[Row]:
    row = {options.text_column or "text": read_text(path, options.encoding)}
    summary = path.with_name(path.stem + SUMMARY_SUFFIX)
    if summary.is_file():
        row[options.summary_column or "summary"] = read_text(summary, options.encoding)
    yield "", row


READERS = {
    ".jsonl": _json_lines,
    ".ndjson": _json_lines,
    ".json": _json,
    ".csv": _table,
    ".tsv": _table,
    ".txt": _text,
}
