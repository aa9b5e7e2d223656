"""`POST /invocations`: MLflow's protocol, with the rows that `mlflow models serve` gives."""

from dataclasses import dataclass
from typing import Any, Self

from gistmill.errors import GistmillError
from gistmill.length import Length
from gistmill_flows.serving.items import Columns, Item, make_item, present_columns
from gistmill_flows.serving.lengths import read_length
from gistmill_flows.serving.messages import Call, HttpError
from gistmill_flows.serving.mlflow_tables import read_table
from gistmill_registry.protocol import INPUTS, NO_TEXT_COLUMN, OUTPUTS, check_id, filled_cells


@dataclass(frozen=True)
class InvocationsRequest:
    items: list[Item]

    @classmethod
    def parse(cls, call: Call, columns: Columns, max_bytes: int) -> Self:
        rows, params = read_table(call, max_bytes)
        names = {name for row in rows for name in row}
        if not names & {"text", "documents"} and "text_column" not in present_columns(
            names, columns
        ):
            raise HttpError(400, NO_TEXT_COLUMN)
        # In MLflow's signature, a length of 0 is one that is not set.
        length = read_length({name: value or None for name, value in params.items()}, status=400)
        # MLflow drops the columns that a signature lacks.
        kept = {name for name in names if name in INPUTS or present_columns([name], columns)}
        rows = [{name: value for name, value in row.items() if name in kept} for row in rows]
        return cls([_item(row, index, length, columns) for index, row in enumerate(rows)])

    def response(self, rows: list[dict[str, Any]]) -> tuple[int, Any]:
        return 200, {"predictions": [{name: row.get(name) for name in OUTPUTS} for row in rows]}


def _item(cells: dict[str, Any], index: int, length: Length | None, columns: Columns) -> Item:
    try:
        check_id(cells.get("id"))
    except GistmillError as error:
        return Item(str(index), error)
    return make_item(filled_cells(cells), index, length, columns)
