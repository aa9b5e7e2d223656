"""What a server answers. Its model is an exported folder, with no workspace."""

import io
import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import jsonschema
import mlflow.pyfunc
import pandas as pd
import pytest
from mlflow.exceptions import MlflowException
from mlflow.pyfunc import scoring_server

from commands import eventually, refusal
from gistmill_flows.models.export import export_model
from gistmill_flows.workspace import Workspace
from gistmill_registry.versions.packaging import write_model
from served import SENTENCES, TEXT, lead, metric, served

MODEL = lead(2, name="news", version=7)
JSON, CSV, PARQUET = "application/json", "text/csv", "application/vnd.apache.parquet"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("export")
    columns = {"text_column": "Story Words", "id_column": "slug"}
    export_model(MODEL, root / "model", Workspace(root), columns)
    return root / "model"


@pytest.fixture(scope="module")
def server(folder):
    with served(folder, "--max-requests", 8, "--max-megabytes", 1, cwd=folder.parent) as client:
        yield client


def test_a_record_gets_the_row_of_score(server):
    row = server.post("/summarize", json={"id": "a", "text": TEXT, "url": "ignored"}).json()
    assert row == MODEL.row("a", MODEL.summarize(TEXT))
    assert (row["model"], row["version"]) == ("news", 7)


def test_each_record_of_a_list_has_its_own_length_or_error(server):
    lengths = [{"sentences": 1}, {}, {"words": 12}, {"chars": 70}, {"ratio": 1}, {"sentences": 1}]
    records = [{"text": TEXT} | length for length in lengths]
    *rows, empty, odd = server.post("/summarize", json=[*records, {"text": " "}, {"id": 5}]).json()
    assert [row["summary"] for row in rows] == [MODEL.summarize(TEXT, **each) for each in lengths]
    assert ("no text" in empty["error"], empty["version"], odd["id"]) == (True, 7, "5")
    assert server.post("/summarize", json=[]).json() == []


def test_advice_on_columns_names_no_option_of_a_command(server):
    records = [{"story": TEXT}, {"text": TEXT, "title": "A", "Title": "B"}]
    missing, twice = (row["error"] for row in server.post("/summarize", json=records).json())
    assert missing.endswith("The columns are 'story'. Send it as `text`.")
    assert twice.endswith("Keep one.")


def test_records_take_the_models_own_column_names(server):
    record = {"story_words": TEXT, "slug": "storm"}
    native = server.post("/summarize", json=record).json()
    [invoked] = server.post("/invocations", json={"inputs": [record]}).json()["predictions"]
    for row in (native, invoked):
        assert (row["id"], row["summary"]) == ("storm", MODEL.summarize(TEXT))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        *(({name: 2}, "no length") for name in ("max_words", "maxTokens", "length", "sentances")),
        ({"sentences": 1, "words": 9}, "only one length"),
        ({"words": 0}, "greater than"),
        ({"words": 10**400}, "less than"),
        ({"sentences": 1.5}, "integer"),
        ({"sentences": True}, "a number"),
        ({"text": " "}, "no text"),
        ({"language": "klingon"}, "klingon"),
    ],
)
def test_a_wrong_field_is_a_422(server, fields, message):
    reply = server.post("/summarize", json={"text": TEXT} | fields)
    assert (reply.status_code, message in reply.json()["error"]) == (422, True)


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/summarize", b"{", 400),
        ("/summarize", b"\xff\xfe\xfd", 400),
        ("/summarize", b"[" * 50_000, 400),
        ("/summarize", b'["text"]', 422),
        ("/summarize?sentences=1", b'{"text": "Rain fell."}', 422),
        ("/summarize", b'{"text": "Rain \\ud800 fell.", "\\ud800 words": 1}', 422),
        ("/summarize", json.dumps([{}] * 10_001).encode(), 413),
        ("/summarize", b" " * 1_000_001, 413),
        ("/invocations", b'{"inputs": [{"text": "Rain fell."}], "params": {"max_words": 1}}', 422),
    ],
    ids=range(9),
)
def test_a_bad_body_is_refused(server, path, body, status):
    for content in (body, iter([body])):  # with a declared size, and in chunks
        reply = server.post(path, content=content, headers={"Content-Type": JSON})
        assert (reply.status_code, reply.headers["Content-Type"]) == (status, JSON)


def parquet(rows):
    pd.DataFrame(rows).to_parquet(file := io.BytesIO())
    return file.getvalue()


def test_parquet_is_limited_by_its_unpacked_size(server):
    body = parquet([{"text": TEXT * 1000}] * 100)
    reply = server.post("/invocations", content=body, headers={"Content-Type": PARQUET})
    assert (len(body) < 100_000, reply.status_code) == (True, 413)


ROWS = [{"id": 7, "text": TEXT}, {"id": "b", "documents": SENTENCES[::-1]}, {"text": " "}]
MLFLOW_REQUESTS = [
    *((JSON, {key: ROWS}) for key in ("inputs", "dataframe_records")),
    (JSON, {"instances": [{"text": TEXT}, {"text": SENTENCES[1]}]}),
    (JSON, {"inputs": ROWS[::2], "params": {"sentences": 1, "words": 0, "other": 1}}),
    (JSON, {"inputs": [{"text": TEXT, "words": 3, "lang": "vi", "summary": "Old."}]}),
    (JSON, {"inputs": {"text": TEXT}}),
    (JSON, {"inputs": {"text": [TEXT, SENTENCES[1]]}}),
    (JSON, {"inputs": {"documents": SENTENCES}}),
    (JSON, {"dataframe_records": [{"id": 2.0**60, "text": TEXT}, {"id": 3.0, "text": TEXT}]}),
    (JSON, {"dataframe_split": {"columns": ["id", "text"], "data": [[1, TEXT]], "index": [4]}}),
    (JSON, {"inputs": ROWS, "params": {"sentences": 1, "words": 9}}),
    (JSON, {"inputs": ROWS, "instances": ROWS}),
    (JSON, {"inputs": [{"title": "No text"}]}),
    (JSON, {"dataframe_split": {"columns": ["text"], "data": [[1, 2]]}}),
    (JSON, ROWS),
    (CSV, f'id,text\n007,{TEXT}\n\n,"Two\nlines, here."\n9,\n'.encode()),
    (PARQUET, parquet([{"id": 1, "documents": SENTENCES}])),
    (PARQUET, b"not Parquet"),
    ("text/plain", b"Rain fell."),
]


@pytest.fixture(scope="module")
def mlflow_model(tmp_path_factory):
    write_model(folder := tmp_path_factory.mktemp("mlflow") / "model", MODEL, [], None)
    return mlflow.pyfunc.load_model(str(folder))


@pytest.mark.parametrize(("kind", "body"), MLFLOW_REQUESTS, ids=range(len(MLFLOW_REQUESTS)))
def test_invocations_answers_as_mlflow_does(server, mlflow_model, kind, body):
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    ours = server.post("/invocations", content=body, headers={"Content-Type": kind})
    inputs = mlflow_model.metadata.get_input_schema()
    try:
        text, status, _ = scoring_server.invocations(body, kind, mlflow_model, inputs)
    except MlflowException as error:
        text, status = "", error.get_http_status_code()
    assert ours.status_code == status, (ours.text, text)
    if status == 200:
        assert ours.json() == json.loads(text)
    else:
        assert ours.json().keys() == {"error_code", "message"}


def test_health_metrics_and_the_schema(server):
    health = server.get("/health").json()
    assert health.items() >= {"status": "ok", "model": "news", "version": 7}.items()
    before = metric(server, "gistmill_requests_total", route="summarize", status="200")
    rows = server.post("/summarize", json=[{"text": TEXT}, {"text": ""}]).json()
    assert metric(server, "gistmill_requests_total", route="summarize", status="200") == before + 1
    assert metric(server, "gistmill_model_info", model="news", version="7") == 1
    schema = server.get("/openapi.json").json()
    for path, verb, value in (("/summarize", "post", rows), ("/health", "get", health)):
        described = schema["paths"][path][verb]["responses"]["200"]["content"][JSON]["schema"]
        jsonschema.validate(value, described | {"components": schema["components"]})


def test_the_manuals_request_and_metrics(server):
    page = (Path(__file__).parents[2] / "docs" / "serving.md").read_text("utf-8")
    for path, body in re.findall(r"(/\w+) --json '(.*)'", page):
        assert "summary" in server.post(path, json=json.loads(body)).raise_for_status().text
    listed, text = re.findall(r"(?m)^\| `(gistmill_\w+)", page), server.get("/metrics").text
    assert listed and all(f"# TYPE {name} " in text for name in listed)


def upload(server, size):
    """A request that takes a place, since its body never comes."""
    connection = socket.create_connection((server.base_url.host, server.base_url.port))
    head = f"POST /summarize HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size}\r\n\r\n"
    connection.sendall(head.encode())
    return connection


def test_overload_is_a_503_and_long_requests_leave_room(server):
    def in_progress(count):
        eventually(lambda: metric(server, "gistmill_requests_in_progress") == count)

    with ExitStack() as stack:
        for _ in range(4):
            stack.enter_context(upload(server, 100_000))
        in_progress(4)
        assert server.post("/summarize", json={"text": TEXT * 1000}).status_code == 503
        assert server.post("/summarize", json={"text": TEXT}).status_code == 200
        for _ in range(4):
            stack.enter_context(upload(server, 100))
        in_progress(8)
        busy = server.post("/summarize", json={"text": TEXT})
        assert (busy.status_code, busy.headers["Retry-After"]) == (503, "1")
    in_progress(0)
    with ThreadPoolExecutor(8) as threads:
        records = [{"id": str(number), "text": TEXT} for number in range(64)]
        replies = threads.map(lambda record: server.post("/summarize", json=record), records)
        assert [reply.json()["id"] for reply in replies] == [record["id"] for record in records]


@pytest.mark.parametrize("header", [{"Host": "example.com"}, {"Origin": "https://example.com"}])
def test_a_web_page_is_refused(server, header):
    assert server.post("/summarize", json={"text": TEXT}, headers=header).status_code == 403


def test_a_token_is_needed_beyond_loopback_and_then_by_every_request(folder):
    assert "GISTMILL_SERVE_TOKEN" in refusal("serve", folder, "--host", "0.0.0.0")
    with served(folder, env={"GISTMILL_SERVE_TOKEN": "secret"}) as client:
        for path in ("/summarize", "/invocations", "/health", "/metrics", "/openapi.json"):
            for header in ({}, {"Authorization": "Bearer secre"}, {"Authorization": b"\xe9 \xe9"}):
                assert client.get(path, headers=header).status_code == 401
        assert client.get("/ping").status_code == 200
        headers = {"Authorization": "Bearer secret", "Host": "summaries.example.com"}
        assert client.post("/summarize", json={"text": TEXT}, headers=headers).status_code == 200


@pytest.mark.parametrize(
    ("path", "status", "field"),
    [("/", 404, "error"), ("/summarize", 405, "error"), ("/invocations", 405, "message")],
)
def test_a_browser_is_told_where_to_post(server, path, status, field):
    reply = server.get(path)
    assert reply.status_code == status
    assert "POST a record to /summarize" in reply.json()[field]


def test_a_server_that_cannot_start_says_why(server, folder, tmp_path):
    assert "Choose another" in refusal("serve", folder, "--port", server.base_url.port)
    assert "no gistmill model" in refusal("serve", tmp_path, "--port", 0)
    (tmp_path / "gistmill.json").write_text("{")
    assert "damaged" in refusal("serve", tmp_path, "--port", 0)
