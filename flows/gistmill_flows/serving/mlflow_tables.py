"""Reads a table in each of the forms that MLflow's server takes, without MLflow or pandas."""

import csv
import io
from importlib.util import find_spec
from itertools import islice
from typing import Any

from gistmill_flows.serving.items import MAX_RECORDS, check_count, parse_json
from gistmill_flows.serving.messages import PARQUET, Call, HttpError

Rows = list[dict[str, Any]]

_JSON_KEYS = ("dataframe_records", "dataframe_split", "inputs", "instances")


def read_table(call: Call, max_bytes: int) -> tuple[Rows, dict[str, Any]]:
    """The rows and the parameters. `max_bytes` bounds what a compressed body unpacks to."""
    if call.media_type == "application/json":
        return _json_table(parse_json(call.body))
    if call.media_type == "text/csv":
        return _csv_rows(call.body), {}
    if call.media_type == PARQUET and find_spec("pyarrow"):
        return _parquet_rows(call.body, max_bytes), {}
    raise HttpError(415, f"Send application/json, text/csv or, if pyarrow is installed, {PARQUET}.")


def _json_table(body: Any) -> tuple[Rows, dict[str, Any]]:
    keys = [key for key in _JSON_KEYS if key in body] if isinstance(body, dict) else []
    if len(keys) != 1:
        raise HttpError(400, f"Send a JSON object with exactly one of: {', '.join(_JSON_KEYS)}.")
    table, params = body[keys[0]], body.get("params") or {}
    if not isinstance(params, dict):
        raise HttpError(400, '"params" must be an object, such as {"sentences": 2}.')
    try:
        if keys == ["dataframe_split"]:
            check_count(table["data"])
            names = [*map(str, table["columns"])]
            rows = [dict(zip(names, cells, strict=True)) for cells in table["data"]]
        else:
            rows = _from_columns(table) if isinstance(table, dict) else table
        check_count(rows)
        if not all(isinstance(row, dict) for row in rows):
            raise TypeError
    except (KeyError, TypeError, ValueError):
        raise HttpError(400, f'"{keys[0]}" is no table of named columns of equal length.') from None
    return rows, params


def _from_columns(columns: dict[str, Any]) -> Rows:
    """{"text": ["…", "…"]} is two rows. {"text": "…"} and {"documents": ["…", "…"]} are one."""
    texts = columns.get("documents")
    is_one_story = isinstance(texts, list) and all(isinstance(text, str) for text in texts)
    if is_one_story or not all(isinstance(cells, list) for cells in columns.values()):
        return [columns]
    for cells in columns.values():
        check_count(cells)
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]


def _csv_rows(body: bytes) -> Rows:
    csv.field_size_limit(len(body) + 1)
    try:
        names, *lines = islice(
            filter(None, csv.reader(io.StringIO(body.decode("utf-8-sig"), newline=""))),
            MAX_RECORDS + 2,
        )
    except (csv.Error, ValueError) as error:
        raise HttpError(400, f"The body isn't CSV in UTF-8 with a header: {error}.") from None
    check_count(lines)
    if any(len(cells) > len(names) for cells in lines):
        raise HttpError(400, "A row has more cells than columns. Quote any cell with a comma.")
    return [dict(zip(names, cells, strict=False)) for cells in lines]


def _parquet_rows(body: bytes, max_bytes: int) -> Rows:
    import pyarrow
    from pyarrow import parquet

    too_large = HttpError(413, f"Unpacked, the body is past the limit of {max_bytes:,} bytes.")
    rows, size = [], 0
    try:
        file = parquet.ParquetFile(pyarrow.BufferReader(body))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        if sum(group.total_byte_size for group in groups) > max_bytes:
            raise too_large
        # A row at a time, since the file stores a repeated text only once.
        for batch in file.iter_batches(batch_size=1, use_threads=False):
            if (size := size + batch.nbytes) > max_bytes:
                raise too_large
            rows += batch.to_pylist()
            check_count(rows)
    except (pyarrow.ArrowException, OSError) as error:
        raise HttpError(400, f"The body isn't Parquet: {error}") from None
    return rows
