"""The server's OpenAPI schema. Rows and lengths are described by the types that make them."""

from typing import Any, Literal

from pydantic import BaseModel, Field
from pydantic.json_schema import models_json_schema

import gistmill
from gistmill.summary import Row
from gistmill_flows.serving.lengths import LengthFields
from gistmill_flows.serving.messages import PARQUET


class Record(LengthFields):
    """A text or several on one story, and at most one length. The model's own columns work too."""

    text: str | None = None
    documents: list[str] | None = None
    id: str | int | None = None
    language: str | None = Field(None, description="An ISO 639-1 code. Detected if not given.")
    title: str | None = None
    topic: str | None = None
    query: str | None = Field(None, description="A question or subject to focus on.")


class Error(BaseModel):
    """A refusal, or with the other fields, a record that couldn't be summarized."""

    error: str
    id: str | None = None
    model: str | None = None
    version: int | None = None


class Invocation(BaseModel):
    """MLflow's request: one of the four forms of a table, and a length for all its rows."""

    dataframe_records: list[dict[str, Any]] | None = None
    dataframe_split: dict[str, Any] | None = None
    inputs: list[dict[str, Any]] | dict[str, Any] | None = None
    instances: list[dict[str, Any]] | None = None
    params: LengthFields | None = None


class Predictions(BaseModel):
    """Each has the columns of a row and `error`. Those that don't apply are null."""

    predictions: list[dict[str, Any]]


class MlflowError(BaseModel):
    error_code: str
    message: str


class Health(BaseModel):
    status: Literal["ok", "stale"]
    model: str
    version: int | None
    method: str
    problem: str | None = Field(description="Why the version in service may be out of date.")


class _Rows(BaseModel):
    """Only here to bring `Row`, which is a dataclass, into the schema."""

    row: Row


_REFUSALS = {
    "400": "The body can't be read",
    "413": "The body is too large",
    "422": "A record or its length is wrong",
    "503": "The server is busy",
}


def schema(needs_token: bool) -> dict[str, Any]:
    models = Record, Error, Invocation, Predictions, MlflowError, Health, _Rows
    _, found = models_json_schema(
        [(model, "validation") for model in models], ref_template="#/components/schemas/{model}"
    )
    del found["$defs"]["_Rows"]
    records = {"anyOf": [_ref("Record"), {"type": "array", "items": _ref("Record")}]}
    rows = {"type": "array", "items": {"anyOf": [_ref("Row"), _ref("Error")]}}
    tables: dict[str, Any] = _json(_ref("Invocation")) | {"text/csv": {}, PARQUET: {}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "gistmill", "version": gistmill.__version__},
        "security": [{"token": []}] if needs_token else [],
        "paths": {
            "/summarize": _post(
                "Summarize records", _json(records), {"anyOf": [_ref("Row"), rows]}, "Error"
            ),
            "/invocations": _post("MLflow's protocol", tables, _ref("Predictions"), "MlflowError"),
            "/health": _get("The version in service", _json(_ref("Health"))),
            "/metrics": _get("Prometheus metrics", {"text/plain": {}}),
        },
        "components": {
            "schemas": found["$defs"],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _post(summary: str, body: Any, result: Any, error: str) -> dict[str, Any]:
    responses = {"200": {"description": "The rows", "content": _json(result)}} | {
        status: {"description": meaning, "content": _json(_ref(error))}
        for status, meaning in _REFUSALS.items()
    }
    request = {"required": True, "content": body}
    return {"post": {"summary": summary, "requestBody": request, "responses": responses}}


def _get(summary: str, content: Any) -> dict[str, Any]:
    responses = {"200": {"description": summary, "content": content}}
    return {"get": {"summary": summary, "responses": responses}}


def _json(described: Any) -> dict[str, Any]:
    return {"application/json": {"schema": described}}


def _ref(name: str) -> dict[str, str]:
    return {"$ref": f"#/components/schemas/{name}"}
