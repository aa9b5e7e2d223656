"""`POST /summarize`: a record, or a list of them, each with its own length if it likes."""

from dataclasses import dataclass
from typing import Any, Self

from gistmill_flows.serving.items import (
    Columns,
    Item,
    check_count,
    make_item,
    parse_json,
    without_columns,
)
from gistmill_flows.serving.lengths import read_length
from gistmill_flows.serving.messages import Call, HttpError


@dataclass(frozen=True)
class SummarizeRequest:
    items: list[Item]
    is_list: bool

    @classmethod
    def parse(cls, call: Call, columns: Columns) -> Self:
        given = parse_json(call.body)
        check_count(rows := given if isinstance(given, list) else [given])
        if not all(isinstance(row, dict) for row in rows):
            raise HttpError(422, 'Send a record, such as {"text": "…"}, or a list of records.')
        items = [
            make_item(row, index, read_length(without_columns(row, columns)), columns)
            for index, row in enumerate(rows)
        ]
        return cls(items, isinstance(given, list))

    def response(self, rows: list[dict[str, Any]]) -> tuple[int, Any]:
        """The status and the JSON. In a list, a record that failed stops no other."""
        if self.is_list:
            return 200, rows
        return 422 if "error" in rows[0] else 200, rows[0]
