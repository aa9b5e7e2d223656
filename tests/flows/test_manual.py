"""Runs the README's commands and the manual's Python, as a newcomer would."""

import os
import re
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import pandas as pd
import pytest
import typer

import gistmill
from commands import report
from gistmill_flows import retrain
from gistmill_flows.cli import app
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.bundled import SAMPLE
from gistmill_registry.store.runs import TrackedRun
from gistmill_registry.versions.loading import load_from_run
from stories import read_jsonl

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.slow
def test_the_commands_and_examples_run(prefect, tmp_path):
    rows = [row for file in sorted(SAMPLE.glob("*.jsonl")) for row in read_jsonl(file)]
    (tmp_path / "article.txt").write_text(rows[0]["text"], "utf-8")
    Workspace(tmp_path).create()
    quick = Workspace(tmp_path).params.read_text().replace("trials: 60", "trials: 2")
    Workspace(tmp_path).params.write_text(quick)
    env = os.environ | {"PATH": f"{sysconfig.get_path('scripts')}:{os.environ['PATH']}"}
    for count, commands in zip((80, 102), blocks("README.md", "sh"), strict=True):
        pd.DataFrame(rows[:count])[["text", "summary"]].to_csv(tmp_path / "news.csv", index=False)
        subprocess.run(["sh", "-ec", commands], cwd=tmp_path, env=env, check=True)
    assert len(read_jsonl(tmp_path / "summaries.jsonl")) == 80

    examples = [*blocks("docs/commands.md", "python"), *blocks("docs/serving.md", "python")]
    program = "\n".join([*examples, "assert rows['summary'][0]"])
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    assert {row["version"] for row in read_jsonl(tmp_path / "summaries.jsonl")} == {1}


@pytest.mark.slow
def test_the_tutorial_goes_as_it_says(prefect, tmp_path):
    env = os.environ | {"PATH": f"{sysconfig.get_path('scripts')}:{os.environ['PATH']}"}
    script = "\n".join(blocks("docs/tutorial.md", "sh"))
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=env, check=True)
    moves = [(move["action"], move["to"]) for move in report("history", "news", cwd=tmp_path)]
    assert moves == [("retrain", 1), ("promote", 2), ("rollback", 1)]


def test_the_readmes_summary_is_the_one_that_its_text_gets():
    rows = re.findall(r"(?m)^\| (.{200,}) \| (.*) \|$", (ROOT / "README.md").read_text("utf-8"))
    [(text, summary)] = rows
    assert gistmill.summarize(text) == summary


def test_methods_from_another_package(workspace, tmp_path, monkeypatch):
    """The files that pip would install, from the manual's code and entry points."""
    [declared] = blocks("docs/methods.md", "toml")
    [(group, entries)] = tomllib.loads(declared)["project"]["entry-points"].items()
    lines = [f"[{group}]", *(f"{name} = {target}" for name, target in entries.items())]
    for path, text in {
        "my_package/methods.py": "\n".join(blocks("docs/methods.md", "python")),
        "my_package-1.dist-info/METADATA": "Name: my_package\nVersion: 1\n",
        "my_package-1.dist-info/entry_points.txt": "\n".join(lines),
    }.items():
        (tmp_path / "site" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "site" / path).write_text(text, "utf-8")
    monkeypatch.syspath_prepend(tmp_path / "site")
    result = retrain(methods=[*entries], trials=2, workspace=workspace)
    runs = {line["method"]: line["run_id"] for line in result["leaderboard"]}
    assert runs.keys() == {"lead", "early", "cued"}
    saved = load_from_run(TrackedRun.get(Workspace(workspace).ensure_store(), runs["cued"]), "cued")
    assert saved.summarizer.method.cues


def unknown_usages(page):
    """The commands in a page's code, as opposed to its prose, that the program would refuse."""
    commands = typer.main.get_command(app).commands
    fenced = re.findall(r"(?s)```.*?\n(.*?)```", page)
    rest = re.sub(r"(?s)```.*?```", "", page)
    code = "\n".join([*fenced, *re.findall(r"(?m)^ {4}.*", rest), *re.findall("`([^`]+)`", rest)])
    wrong = []
    for name, arguments in re.findall(r"(?m)^[ $]*gistmill ([a-z][\w-]*)(.*)", code):
        params = commands[name].params if name in commands else []
        known = {option for param in params for option in (*param.opts, *param.secondary_opts)}
        if name not in commands or not set(re.findall(r"--[\w-]+", arguments)) <= known:
            wrong.append(f"{name}{arguments}")
    return wrong


def test_the_manuals_commands_and_options_exist():
    assert {page.name: unknown_usages(page.read_text("utf-8")) for page in PAGES} == {
        page.name: [] for page in PAGES
    }


def test_a_wrong_command_or_option_in_the_manual_is_noticed():
    page = (
        "gistmill changes nothing here. Run `gistmill modles` or `gistmill models --json`.\n\n"
        "    gistmill undo news\n\n```sh\ngistmill prune --yes\ngistmill prune --all\n```\n"
    )
    assert sorted(unknown_usages(page)) == ["modles", "prune --all", "undo news"]


def test_links_lead_somewhere():
    for page in PAGES:
        links = re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)", page.read_text("utf-8"))
        for file, anchor in links:
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {file}#{anchor}"


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}
