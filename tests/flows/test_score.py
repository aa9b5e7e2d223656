import csv
import json
import subprocess
import sys

import pandas as pd
import pytest
from prefect import flow, get_client
from prefect.client.schemas.sorting import FlowRunSort

from commands import refusal, report, run
from gistmill import GistmillError
from gistmill.rouge.measure import METRICS
from gistmill_flows import score
from gistmill_flows.scoring import local_engine
from gistmill_flows.scoring.draft import Draft
from stories import read_jsonl, stories, write_jsonl

pytestmark = pytest.mark.usefixtures("prefect")


def test_rows_keep_the_contract(sample, tmp_path):
    corpus = sample / ".gistmill" / "sample" / "test.jsonl"
    done = report("score", corpus, "--model", "sample", "--out", tmp_path / "o.jsonl", cwd=sample)
    assert (done["records"], done["errors"]) == (30, 0)
    for record, row in zip(read_jsonl(corpus), read_jsonl(tmp_path / "o.jsonl"), strict=True):
        assert (row["id"], row["model"], row["version"]) == (record["id"], "sample", 1)
        assert all(s["text"] == record["text"][s["start"] : s["end"]] for s in row["sentences"])
    assert [path.name for path in tmp_path.iterdir()] == ["o.jsonl"]


def test_too_many_errors_leave_the_output_as_it_was(tmp_path):
    corpus = write_jsonl(tmp_path / "in.jsonl", [*stories(8), {"id": "blank", "text": " "}])
    corpus.write_text(corpus.read_text() + "{broken\n")
    (out := tmp_path / "out.jsonl").write_text("before")
    with pytest.raises(GistmillError, match=r"2 of 10 records failed.* id blank: There is no"):
        score(corpus, out, method="lead")
    with pytest.raises(GistmillError, match="no records"):
        score(write_jsonl(tmp_path / "none.jsonl", []), out, method="lead")
    with pytest.raises(GistmillError, match="is the input"):
        score(corpus, corpus, method="lead")
    assert out.read_text() == "before"
    score(corpus, out, method="lead", max_errors=0.2)
    blank, broken = read_jsonl(out)[-2:]
    assert blank == {"id": "blank", "error": "There is no text to summarize."}
    assert "in.jsonl, line 10" in broken["error"]


def test_other_formats_keep_text_as_text(tmp_path):
    record = {"id": "=1+1", "text": "=SUM(A1) was typed.", "summary": "=SUM(A1) was typed."}
    corpus = write_jsonl(tmp_path / "in.jsonl", [record])
    for name in ("out.csv", "out.parquet", "out.json"):
        score(corpus, tmp_path / name, method="lead")
    [row] = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert (row["id"], row["summary"]) == ("'=1+1", "'=SUM(A1) was typed.")
    assert pd.read_parquet(tmp_path / "out.parquet")["summary"][0] == record["text"]
    assert json.loads((tmp_path / "out.json").read_text())[0]["summary"] == record["text"]
    assert report("evaluate", corpus, tmp_path / "out.csv")["rouge1"] == 100
    assert "Name the corpus first" in refusal("evaluate", tmp_path / "out.csv", corpus)


def test_worker_processes_give_the_same_rows(tmp_path, monkeypatch):
    corpus = write_jsonl(tmp_path / "in.jsonl", stories(600))
    monkeypatch.setattr(local_engine, "_worth_more_processes", lambda *_: False)
    score(corpus, tmp_path / "one.jsonl", method="lexrank")
    monkeypatch.setattr(local_engine, "_worth_more_processes", lambda *_: True)
    score(corpus, tmp_path / "many.jsonl", method="lexrank")
    assert (tmp_path / "one.jsonl").read_bytes() == (tmp_path / "many.jsonl").read_bytes()


@pytest.mark.parametrize(("sentences", "said"), [(1, "Resuming after 128"), (2, "options changed")])
def test_an_interrupted_batch_resumes_if_nothing_changed(
    tmp_path, monkeypatch, caplog, sentences, said
):
    corpus, out, add = (
        write_jsonl(tmp_path / "in.jsonl", stories(300)),
        tmp_path / "o.jsonl",
        Draft.add,
    )

    def die_in_a_row(draft, lines, errors):
        add(draft, [lines[0][:50]] if draft.rows else lines, errors)
        if draft.rows > len(lines):
            raise MemoryError

    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(Draft, "add", die_in_a_row)
        score(corpus, out, method="lead", sentences=1)
    assert not out.exists()
    with caplog.at_level("INFO", "gistmill"):
        score(corpus, out, method="lead", sentences=sentences)
    assert said in caplog.text
    rows = [(row["id"], len(row["sentences"])) for row in read_jsonl(out)]
    assert rows == [(record.id, sentences) for record in stories(300)]


@pytest.mark.parametrize("name", ["vietnamese-mds", "zh-news"])
def test_evaluate_agrees_with_the_yardstick(corpora, tmp_path, name):
    corpus, out = corpora / name / "test.jsonl.gz", tmp_path / "out.jsonl"
    score(corpus, out, method="lead")
    write_jsonl(out, read_jsonl(out)[1:])
    ours = report("evaluate", corpus, out)
    yardstick = [sys.executable, corpora.parent / "yardstick.py", corpus, out]
    assert {m: ours[m] for m in METRICS} == json.loads(subprocess.check_output(yardstick))
    assert ours["missing"] == 1
    assert ours["intervals"]["rouge1"][0] < ours["rouge1"] < ours["intervals"]["rouge1"][1]


def test_summarize(sample, tmp_path):
    text = "[red]Rain[/red] fell\x1b[2J hard.\r\nThe port closed. Nobody was hurt."
    lead = ("summarize", "--method", "lead", "--sentences", 1)
    assert run(*lead, stdin=text, cwd=tmp_path).stdout == "[red]Rain[/red] fell\ufffd[2J hard.\n"
    assert "no text" in refusal("summarize", stdin=" ... ", cwd=tmp_path)
    assert not list(tmp_path.iterdir())
    (tmp_path / "a.txt").write_text(text, newline="")
    (tmp_path / "b.md").write_text("Ferries resume on Monday.")
    files = tmp_path / "a.txt", tmp_path / "b.md"
    row = report("summarize", *files, "--model", "sample/1", "--sentences", 9, cwd=sample)
    assert [s["document"] for s in row["sentences"]] == [0, 0, 0, 1]
    assert row["sentences"][1]["start"] == text.index("The port")


def test_an_input_that_changes_meanwhile_leaves_the_output_as_it_was(tmp_path, monkeypatch):
    corpus, add = write_jsonl(tmp_path / "in.jsonl", stories(300)), Draft.add
    (out := tmp_path / "out.jsonl").write_text("before")

    def shorten_meanwhile(draft, *rows):
        write_jsonl(corpus, stories(200))
        add(draft, *rows)

    monkeypatch.setattr(Draft, "add", shorten_meanwhile)
    with pytest.raises(GistmillError, match="changed while it was being read"):
        score(corpus, out, method="lead")
    assert (out.read_text(), sorted(tmp_path.iterdir())) == ("before", [corpus, out])


def test_inside_a_users_flow_it_is_a_subflow_on_that_server(tmp_path, monkeypatch):
    @flow
    def nightly():
        batch = write_jsonl(tmp_path / "in.jsonl", stories(2))
        return score(batch, tmp_path / "out.jsonl", method="lead", return_state=True)

    monkeypatch.delenv("PREFECT_API_URL")
    state = nightly(return_state=True)
    with get_client(sync_client=True) as client:
        latest = client.read_flow_runs(sort=FlowRunSort.START_TIME_DESC, limit=1)[0]
    assert (state.is_completed(), latest.name) == (True, "in.jsonl")
    assert latest.parent_task_run_id
