"""Verdicts on corpora with copies, few records or dates, from the command to the report."""

import json
import shutil
from dataclasses import replace

import pandas as pd
import pytest

from commands import refusal, report, run
from gistmill_flows import champions, retrain
from gistmill_flows.data.versions import current_dataset
from gistmill_flows.workspace import Workspace
from gistmill_registry.versions.models import Models
from stories import stories, story, wire_copy, write_jsonl


@pytest.mark.slow
def test_late_copies_move_nothing_and_a_story_that_a_model_saw_is_not_judged(prefect, tmp_path):
    corpus, workspace = tmp_path / "news.jsonl", tmp_path / "workspace"

    def again(records):
        write_jsonl(corpus, records)
        result = retrain(corpus, "news", methods=["lead"], trials=1, workspace=workspace)
        test = current_dataset(Workspace(workspace), "news").records("test")
        return result, {record.id.split("/")[0] for record in test}

    copies = [wire_copy(record) for record in stories(150)]
    first, first_test = again(stories(150))
    second, second_test = again([*copies, *stories(150)])
    assert second_test == first_test
    assert second["test"]["stories"] == first["test"]["stories"] == len(first_test)

    # The originals are gone, so only the champion's own data shows that it saw these stories.
    third, third_test = again(copies)
    assert 0 < third["test"]["stories"] == len(third_test & first_test) < len(third_test)
    # A teammate's workspace has no pointer to that data, but MLflow has.
    shutil.rmtree(workspace / ".gistmill" / "datasets")
    compared = champions.compare("news", 1, 3, workspace=workspace)
    assert compared["scores"][0]["stories"] == third["test"]["stories"]

    listed = report("models", "news", cwd=workspace)
    assert listed[0]["test_set"] == listed[1]["test_set"] != listed[2]["test_set"]
    table = run("models", "news", cwd=workspace).stdout
    assert listed[2]["test_set"] in table and "test scores on one known test set" in table


@pytest.mark.slow
def test_a_champion_of_a_few_records_is_called_unproven(prefect, tmp_path):
    corpus = write_jsonl(tmp_path / "news.jsonl", stories(5))
    options = "--methods", "gist", "--trials", 1, "--fail-unless-promoted"
    result = report("retrain", corpus, *options, cwd=tmp_path)
    assert (result["champion"], result["test"]["unproven"]) == (1, True)
    assert "unproven" in result["reason"]
    assert "unproven" in run("models", cwd=tmp_path).stdout
    assert "Unproven" in Models(Workspace(tmp_path).ensure_store()).version("news", 1).description

    repeated = run("retrain", *options, "--json", cwd=tmp_path)
    assert (repeated.returncode, json.loads(repeated.stdout)["test"]) == (1, result["test"])
    assert "Nothing was promoted" in repeated.stderr


@pytest.mark.slow
def test_a_split_by_date_is_remembered_and_follows_the_gates_minimum(prefect, tmp_path):
    rows = [
        {"text": r.documents[0], "summary": r.references[0], "Hed": r.id, "Desk": "<b>Sport</b>"}
        for r in stories(60)
    ]
    days = pd.date_range("2024-01-01", periods=60).strftime("%d %b %Y")
    pd.DataFrame(rows).assign(Filed=days).to_csv(tmp_path / "news.csv", index=False)
    columns = "--date-column", "filed", "--title-column", "hed", "--topic-column", "desk"
    quick = "--methods", "lead", "--trials", 1
    first = report("retrain", "news.csv", "--split", "date", *columns, *quick, cwd=tmp_path)
    assert (first["test"]["stories"], first["test"]["unproven"]) == (20, False)
    page = (tmp_path / first["report"]).read_text()
    assert "<td>2024-02</td><td>20</td>" in page and "<td>&lt;b&gt;Sport&lt;/b&gt;</td>" in page
    [month] = report("compare", "news", 1, 1, cwd=tmp_path)["slices"]["month"]
    assert month["objectives"] == [first["test"]["objective"]] * 2

    params = Workspace(tmp_path).params
    params.write_text(params.read_text().replace("min_texts: 20", "min_texts: 12"))
    retrain(methods=["lead"], trials=1, workspace=tmp_path)
    test = current_dataset(Workspace(tmp_path), "news").records("test")
    assert {record.title for record in test} == {record.id for record in stories(12, start=48)}


def test_evaluate_counts_a_story_once_slices_and_can_fail(tmp_path):
    hit = [replace(story(0), date="25/01/2024"), *(wire_copy(story(0), n) for n in (1, 2))]
    miss = replace(story(1), date="03/02/2024")
    rows = [*(record.to_json() | {"Desk": "Wire"} for record in hit), miss.to_json()]
    summaries = [{"id": record.id, "summary": record.references[0]} for record in hit]
    files = write_jsonl(tmp_path / "c.jsonl", rows), write_jsonl(tmp_path / "s.jsonl", summaries)
    result = report("evaluate", *files, "--by", "desk", "--by", "month", "--fail-under", 50)
    assert (result["objective"], result["records"], result["stories"]) == (50, 4, 2)
    assert {
        column: [(row["value"], row["rouge1"], row["stories"]) for row in found]
        for column, found in result["slices"].items()
    } == {
        "desk": [("Wire", 100, 1), (None, 0, 1)],
        "month": [("2024-01", 100, 1), ("2024-02", 0, 1), (None, 100, 1)],
    }
    failed = run("evaluate", *files, "--per-record", "--fail-under", 75.01)
    assert (failed.returncode, "75.00" in failed.stdout) == (1, True)
    assert "The objective is 75.00, which is under 75.01" in failed.stderr
    assert "Choose from: Desk" in refusal("evaluate", *files, "--by", "Dsk")
    assert "from 0 to 100" in refusal("evaluate", *files, "--fail-under", "nan")
