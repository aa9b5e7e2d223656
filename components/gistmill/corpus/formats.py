"""Turns one file into rows of named values, by its kind."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from gistmill.corpus.documents import DOCUMENTS, read_document
from gistmill.corpus.files import Row, extension, lines, open_text, read_text
from gistmill.corpus.options import ReadOptions
from gistmill.corpus.tables import delimited_rows, excel_rows, parquet_rows
from gistmill.errors import GistmillError
from gistmill.limits import MAX_WHOLE_FILE

SUMMARY_SUFFIX = ".summary.txt"


def read_rows(path: Path, options: ReadOptions) -> Iterator[Row]:
    if extension(path) not in READERS:
        raise GistmillError(
            f"{path} is of a kind that gistmill doesn't read. Save it as one of: "
            f"{', '.join(READERS)}."
        )
    return READERS[extension(path)](path, options)


def _decode(text: str) -> Any:
    # Numbers stay as typed, so that the id 1.10 isn't 1.1.
    return json.loads(text, parse_int=str, parse_float=str, parse_constant=lambda _: None)


def _as_row(value: Any) -> dict[str, Any] | str:
    return value if isinstance(value, dict) else "a JSON object was expected"


def _json_lines(path: Path, options: ReadOptions) -> Iterator[Row]:
    with open_text(path, options.encoding) as file:
        for number, line in enumerate(lines(file, path), 1):
            if line := line.strip().lstrip("\ufeff"):
                try:
                    yield f"line {number}", _as_row(_decode(line))
                except json.JSONDecodeError as error:
                    yield f"line {number}", f"broken JSON ({error.msg})"
                except RecursionError:
                    yield f"line {number}", "JSON nested too deeply"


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
    summary = path.with_name(path.stem + SUMMARY_SUFFIX)
    if summary.is_file():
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
