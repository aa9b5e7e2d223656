"""Turns one file into rows of named values, by its kind."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from gistmill.corpus.documents import DOCUMENTS, read_document
from gistmill.corpus.files import Row, extension, lines, open_text, read_text
from gistmill.corpus.options import ReadOptions
from gistmill.corpus.tables import delimited_rows, excel_rows, parquet_rows
from gistmill.errors import GistmillError
from gistmill.text.limits import MAX_WHOLE_FILE

SUMMARY_SUFFIX = ".summary.txt"


def read_rows(path: Path, options: ReadOptions) -> Iterator[Row]:
    """The rows of one file. A document is one row."""
    if extension(path) not in READERS:
        raise GistmillError(
            f"{path} is of a kind that gistmill doesn't read. Save it as one of: "
            f"{', '.join(READERS)}."
        )
    return READERS[extension(path)](path, options)


def summary_file(document: Path) -> Path:
    """Where a document's reference would be."""
    return document.with_name(document.stem + SUMMARY_SUFFIX)


def _decode(text: str) -> Any:
    # Numbers stay as typed, so that the id 1.10 isn't 1.1.
    return json.loads(text, parse_int=str, parse_float=str, parse_constant=lambda _: None)


def _as_row(value: Any) -> dict[str, Any] | str:
    return value if isinstance(value, dict) else "a JSON object was expected"


def _json_lines(path: Path, options: ReadOptions) -> Iterator[Row]:
    with open_text(path, options.encoding, errors="surrogateescape") as file:
        numbered = enumerate((line.strip().lstrip("\ufeff") for line in lines(file, path)), 1)
        for index, (number, line) in enumerate(pair for pair in numbered if pair[1]):
            if index == 0:
                _check_first_line(line, path)
            yield f"line {number}", _json_row(line)


def _check_first_line(line: str, path: Path) -> None:
    if re.match(r"\[\s*(?:\{|$)", line):
        raise GistmillError(f"{path} is one JSON array, not JSON Lines. Rename it to end in .json.")
    if line == "{":
        raise GistmillError(
            f"{path} spreads a JSON object over several lines. Write one object a line, or one "
            "array in a .json file."
        )


def _json_row(line: str) -> dict[str, Any] | str:
    try:
        line.encode()  # fails on a byte that could not be decoded
        return _as_row(_decode(line))
    except UnicodeError:
        return "it is cut inside a character, or in another encoding, which --encoding can name"
    except json.JSONDecodeError as error:
        return f"broken JSON ({error.msg})"
    except RecursionError:
        return "JSON nested too deeply"


def _json(path: Path, options: ReadOptions) -> Iterator[Row]:
    text = read_text(path, options.encoding, MAX_WHOLE_FILE)
    try:
        value = _decode(text) if text.strip() else []
    except RecursionError as error:
        raise GistmillError(f"{path} is JSON nested too deeply.") from error
    except json.JSONDecodeError as error:
        if error.msg != "Extra data" or not text.lstrip().startswith("{"):
            raise GistmillError(f"{path} is broken JSON: {error}.") from error
        yield from _json_lines(path, options)  # JSON Lines often go by .json
        return
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        yield f"item {number}", _as_row(item)


def _document(path: Path, options: ReadOptions) -> Iterator[Row]:
    row = {options.text_column or "text": read_document(path, options.encoding)}
    if (summary := summary_file(path)).is_file():
        row[options.summary_column or "summary"] = read_text(summary, options.encoding)
    yield "", row


READERS: dict[str, Callable[[Path, ReadOptions], Iterator[Row]]] = {
    ".jsonl": _json_lines,
    ".ndjson": _json_lines,
    ".json": _json,
    ".csv": delimited_rows,
    ".tsv": delimited_rows,
    ".xlsx": excel_rows,
    ".parquet": parquet_rows,
    **dict.fromkeys(DOCUMENTS, _document),
}
