"""One record of a request, and the steps of reading it that both routes share."""

import json
from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass
from typing import Any

from gistmill.corpus import ReadOptions
from gistmill.corpus.columns import ColumnError, normalized_name
from gistmill.corpus.fields import make_record, row_id
from gistmill.errors import GistmillError
from gistmill.length import Length
from gistmill.record import Record
from gistmill_flows.serving.messages import HttpError

MAX_RECORDS = 10_000  # in one request

Columns = Mapping[str, str]  # the model's own, such as {"text_column": "story"}


@dataclass(frozen=True)
class Item:
    id: str
    record: Record | GistmillError  # or why it can't be read
    length: Length | None = None


def make_item(row: dict[str, Any], index: int, length: Length | None, columns: Columns) -> Item:
    """A row may use the model's own column names, or the usual ones."""
    options = ReadOptions(**present_columns(row, columns))
    try:
        record = make_record(row, options, references=False)
    except GistmillError as error:
        return Item(row_id(row, options) or str(index), _for_clients(error))
    return Item(record.id, record, length)


def _for_clients(error: GistmillError) -> GistmillError:
    """A client has no command line."""
    if not isinstance(error, ColumnError):
        return error
    advice = "Send it as `text`." if error.field == "documents" else "Keep one."
    return GistmillError(f"{error.problem} {advice}")


def present_columns(names: Iterable[str], columns: Columns) -> dict[str, str]:
    """Those of the model's columns that are among the names."""
    present = {*map(normalized_name, names)} if columns else ()
    return {key: column for key, column in columns.items() if normalized_name(column) in present}


def without_columns(row: dict[str, Any], columns: Columns) -> dict[str, Any]:
    """The cells that are in none of the model's columns."""
    return {name: value for name, value in row.items() if not present_columns([name], columns)}


def parse_json(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError) as error:
        raise HttpError(400, f"The body isn't valid JSON: {error}.") from None


def check_count(rows: Sized) -> None:
    if len(rows) > MAX_RECORDS:
        raise HttpError(413, f"The request is past the limit of {MAX_RECORDS:,} records. Split it.")
