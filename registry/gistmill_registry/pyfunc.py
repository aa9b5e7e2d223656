"""What `mlflow.pyfunc.load_model` and `mlflow models serve` run. Stored models name this file."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from mlflow.exceptions import MlflowException
from mlflow.models import ModelSignature
from mlflow.types import ColSpec, DataType, ParamSchema, ParamSpec, Schema
from mlflow.types.schema import AnyType, Array, Object, Property

import gistmill
from gistmill import GistmillError, Summarizer
from gistmill.corpus import ReadOptions
from gistmill.corpus.fields import make_record, row_id
from gistmill.length import Length
from gistmill.summary import EXTRACT_COLUMNS, ROW_COLUMNS, Extract
from gistmill_registry.protocol import (
    INPUTS,
    NO_TEXT_COLUMN,
    OUTPUTS,
    VERSION_FILE,
    check_id,
    filled_cells,
    origin,
)

EXAMPLE = {"text": "A storm closed the harbour on Friday. Ferries resume on Monday."}

_MLFLOW_TYPES = {str: "string", int: "long", float: "double", bool: "boolean"}


def signature() -> ModelSignature:
    extract = Object([Property(name, _MLFLOW_TYPES[t]) for name, t in EXTRACT_COLUMNS.items()])
    types: dict[Any, Any] = {
        **_MLFLOW_TYPES,
        int | None: "long",
        list[str]: Array(DataType.string),
        list[Extract]: Array(extract),
    }
    outputs = _schema(OUTPUTS, {column: types[ROW_COLUMNS[column]] for column in OUTPUTS})
    # With types, MLflow would refuse a number as `id`, and `documents` in only some of the rows.
    inputs = _schema(INPUTS, {"id": AnyType(), "documents": AnyType()})
    # A length of 0 is one that is not set.
    lengths = [ParamSpec(name, "long", 0) for name in ("sentences", "words", "chars")]
    params = ParamSchema([*lengths, ParamSpec("ratio", "double", 0.0)])
    return ModelSignature(inputs, outputs, params)


def _schema(names: tuple[str, ...], types: dict[str, Any]) -> Schema:
    """Optional columns, which are strings unless `types` says otherwise."""
    return Schema([ColSpec(types.get(name, "string"), name, required=False) for name in names])


@dataclass(frozen=True)
class ServedSummarizer:
    summarizer: Summarizer

    def predict(self, data: pd.DataFrame, params: dict[str, Any] | None = None) -> pd.DataFrame:
        """One row for each row of `data`. One that can't be summarized has an `error`."""
        length = _checked_length(data, params or {})
        records, rows = {}, {}
        for index, cells in enumerate(data.to_dict("records")):
            row = filled_cells({str(name): _from_numpy(value) for name, value in cells.items()})
            given_id = None
            try:
                check_id(cells.get("id"))
                given_id = row_id(row, ReadOptions())
                records[index] = make_record(row, ReadOptions())
            except GistmillError as error:
                rows[index] = self.summarizer.row(given_id or str(index), error)
        results = self.summarizer.summarize_records([*records.values()], length)
        for (index, record), result in zip(records.items(), results, strict=True):
            rows[index] = self.summarizer.row(record.id, result)
        filled = [rows[index] | origin(self.summarizer) for index in range(len(data))]
        table = [[row.get(name) for name in OUTPUTS] for row in filled]
        return pd.DataFrame(table, index=data.index, columns=OUTPUTS, dtype=object)

    def get_raw_model(self) -> Summarizer:
        """What MLflow's method of the same name returns."""
        return self.summarizer


def _checked_length(data: pd.DataFrame, params: dict[str, Any]) -> Length | None:
    """The request's length. It raises MLflow's error, since the server passes on no other."""
    try:
        if not {"text", "documents"} & set(data.columns):
            raise GistmillError(NO_TEXT_COLUMN)
        return Length.of(**{name: value or None for name, value in params.items()})
    except GistmillError as error:
        raise MlflowException.invalid_parameter_value(str(error)) from error


def _from_numpy(value: Any) -> Any:
    if isinstance(value, list):
        return [*map(_from_numpy, value)]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


@cache
def _read_csv_requests_as_text() -> None:
    """MLflow's server guesses the type of an untyped CSV column, so the id 007 would become 7."""
    from mlflow.pyfunc import scoring_server

    parse, ours = scoring_server.parse_csv_input, signature().inputs

    def parse_as_text(csv_input: Any, schema: Any = None) -> Any:
        return parse(csv_input, _schema(INPUTS, {}) if schema == ours else schema)

    scoring_server.parse_csv_input = parse_as_text


def _load_pyfunc(path: str) -> ServedSummarizer:
    """MLflow calls this, by name, with the folder of the model's data."""
    _read_csv_requests_as_text()
    summarizer = gistmill.load(path)
    if (file := Path(path).absolute().parents[1] / VERSION_FILE).is_file():
        registered = json.loads(file.read_bytes())
        summarizer.name, summarizer.version = registered["name"], registered["version"]
    return ServedSummarizer(summarizer)
