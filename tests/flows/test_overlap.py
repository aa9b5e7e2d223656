"""Commands that run into each other, or are interrupted."""

import json
import signal
import subprocess

import pytest

from commands import report, started
from gistmill_flows import champions, retrain, score
from gistmill_flows.scoring.draft import Draft
from stories import read_jsonl, stories, write_jsonl

PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


@pytest.mark.slow
def test_two_retrains_in_a_new_workspace_and_a_ctrl_c(tmp_path):
    arguments = "retrain", "--methods", "lead", "--trials", 20, "--json"
    alone = {"cwd": tmp_path, "env": {"PREFECT_API_URL": ""}, **PIPES}
    with started(*arguments, **alone) as first, started(*arguments, **alone) as second:
        results = [json.loads(job.communicate(timeout=600)[0]) for job in (first, second)]
    assert sorted((r["version"], r["skipped"]) for r in results) == [(1, False), (1, True)]
    assert [move["to"] for move in report("history", "sample", cwd=tmp_path)] == [1]

    with started("retrain", "--trials", 10_000, **alone) as job:
        next(line for line in job.stderr if line.startswith("Tuning"))
        job.send_signal(signal.SIGINT)
        errors = job.communicate(timeout=600)[1]
    assert (job.returncode, "Traceback" in errors) == (130, False)
    assert [row["aliases"] for row in report("models", cwd=tmp_path)] == [
        ["challenger", "champion"]
    ]


def test_a_promotion_during_a_batch_changes_no_row(workspace, tmp_path, monkeypatch):
    retrain(methods=["lead"], trials=1, promote=False, workspace=workspace)
    add = Draft.add

    def promote_meanwhile(draft, *rows):
        champions.promote("sample", 2, force=True, reason="meanwhile", workspace=workspace)
        add(draft, *rows)

    monkeypatch.setattr(Draft, "add", promote_meanwhile)
    score(
        write_jsonl(tmp_path / "in.jsonl", stories(300)),
        tmp_path / "out.jsonl",
        workspace=workspace,
    )
    assert [row["version"] for row in read_jsonl(tmp_path / "out.jsonl")] == [1] * 300
