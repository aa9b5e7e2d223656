"""Runs the README's commands and the manual's Python, as a newcomer would."""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pandas as pd

from gistmill_flows.workspace import PACKAGE, Workspace
from stories import read_jsonl

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def test_the_commands_and_examples_run(prefect, tmp_path):
    rows = [
        row for file in sorted((PACKAGE / "sample").glob("*.jsonl")) for row in read_jsonl(file)
    ]
    (tmp_path / "article.txt").write_text(rows[0]["text"], "utf-8")
    Workspace(tmp_path).create()
    quick = Workspace(tmp_path).params.read_text().replace("trials: 60", "trials: 2")
    Workspace(tmp_path).params.write_text(quick)
    env = os.environ | {"PATH": f"{sysconfig.get_path('scripts')}:{os.environ['PATH']}"}
    for count, commands in zip((80, 102), blocks("README.md", "sh"), strict=True):
        pd.DataFrame(rows[:count])[["text", "summary"]].to_csv(tmp_path / "news.csv", index=False)
        subprocess.run(["sh", "-ec", commands], cwd=tmp_path, env=env, check=True)
    assert len(read_jsonl(tmp_path / "summaries.jsonl")) == 80

    program = "\n".join([*blocks("docs/commands.md", "python"), "assert rows['summary'][0]"])
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    assert {row["version"] for row in read_jsonl(tmp_path / "summaries.jsonl")} == {1}


def test_links_lead_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
