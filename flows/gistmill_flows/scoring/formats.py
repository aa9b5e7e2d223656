"""Turns the finished JSON Lines draft into the kind of file that its name asks for."""

import csv
import gzip
import json
import shutil
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from gistmill.corpus.formulas import escape_cell
from gistmill.errors import GistmillError
from gistmill.summary import EXTRACT_COLUMNS, ROW_COLUMNS, Extract
from gistmill_flows.workspace.files import move_into_place, read_jsonl, replacing

Columns = dict[str, Any]  # each one's name and type


def check_format(out: Path) -> None:
    if _ending(out) is None:
        raise GistmillError(f"--out {out.name} must end in one of: {', '.join(_WRITERS)}.")


def publish(draft: Path, out: Path, mode: int, keep: Sequence[str] = ()) -> None:
    """Replaces `out` with the draft's rows, in one step.

    A new file gets `mode`. `keep` names the columns that the rows have from the input.
    """
    if writer := _WRITERS[_ending(out) or ""]:
        with replacing(out, mode) as converted:
            writer(draft, converted, ROW_COLUMNS | dict.fromkeys(keep, str))
        draft.unlink()
    else:
        move_into_place(draft, out, mode)


def _ending(out: Path) -> str | None:
    return next((ending for ending in _WRITERS if out.name.lower().endswith(ending)), None)


def _gzip(draft: Path, out: Path, columns: Columns) -> None:
    with draft.open("rb") as source, gzip.open(out, "wb", compresslevel=6) as target:
        shutil.copyfileobj(source, target)


def _json(draft: Path, out: Path, columns: Columns) -> None:
    with draft.open("rb") as source, out.open("wb") as target:
        target.write(b"[")
        target.writelines((b"," if number else b"") + line for number, line in enumerate(source))
        target.write(b"]\n")


def _csv(draft: Path, out: Path, columns: Columns) -> None:
    # With a byte-order mark, spreadsheets read it as UTF-8.
    with out.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_cell, columns))
        writer.writerows([_cell(row.get(c)) for c in columns] for row in read_jsonl(draft))


def _cell(value: object) -> object:
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False)
    return escape_cell(value) if isinstance(value, str) else value


def _parquet(draft: Path, out: Path, columns: Columns) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    types: dict[Any, Any] = {str: pa.string(), float: pa.float64(), bool: pa.bool_()}
    types[int] = types[int | None] = pa.int64()
    types[list[str]] = pa.list_(pa.string())
    extract = pa.struct([(name, types[kind]) for name, kind in EXTRACT_COLUMNS.items()])
    types[list[Extract]] = pa.list_(extract)
    schema = pa.schema([(name, types[kind]) for name, kind in columns.items()])
    rows = read_jsonl(draft)
    with parquet.ParquetWriter(out, schema) as writer:
        while group := list(islice(rows, 5000)):
            writer.write_table(pa.Table.from_pylist(group, schema))


# By the ending of the file's name. None where the draft needs no conversion.
_WRITERS: dict[str, Callable[[Path, Path, Columns], None] | None] = {
    ".jsonl": None,
    ".ndjson": None,
    ".jsonl.gz": _gzip,
    ".json": _json,
    ".csv": _csv,
    ".parquet": _parquet,
}
