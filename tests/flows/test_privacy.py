"""Watches the system calls of a default run, and of every process that it starts."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import httpx
import psutil
import pytest

from commands import COMMAND
from services import free_port, program
from teachers import mock_teacher

CALLS = "connect,bind,sendto,sendmsg,sendmmsg,openat,mkdir,mkdirat"
SCORE = "from gistmill_flows import score; score('.gistmill/sample/test.jsonl', 'out.jsonl')"
LABELS = """
import json, sys
from gistmill_flows import feedback, forget, label

rows = [*map(json.loads, open(".gistmill/sample/train.jsonl"))]
json.dump([{"text": row["text"]} for row in rows], open("bare.json", "w"))
label("bare.json", teacher=sys.argv[1], teacher_model="big-model", limit=2)
feedback("sample", ".gistmill/sample/validation.jsonl")
forget("sample", [rows[0]["id"]], yes=True)
"""


def settings_for_other_projects(home, workspace, elsewhere):
    """Writes what a user may have set up for other work, and returns its variables."""
    stranger = f"127.0.0.1:{free_port()}"  # any request sent there fails
    remote = f"[core]\nremote = mine\n['remote \"mine\"']\nurl = {elsewhere}/remote\n"
    profile = f'active = "work"\n[profiles.work]\nPREFECT_API_URL = "http://{stranger}/api"\n'
    for path, text in {
        home / ".config" / "dvc" / "config": f"{remote}[cache]\ndir = {elsewhere}/cache\n",
        home / ".prefect" / "profiles.toml": profile,
        workspace / ".env": f"PREFECT_API_URL=http://{stranger}/api\n",
        workspace / "matplotlibrc": "text.usetex: True\n",
        workspace / "pyproject.toml": '[project]\nname = "private"\n',
        workspace / "uv.lock": "version = 1\n",
    }.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return {
        "HTTP_PROXY": f"http://{stranger}",
        "ALL_PROXY": f"socks://{stranger}",
        "NO_PROXY": "[::1],fd00::/8",
        "MLFLOW_REGISTRY_URI": f"sqlite:///{elsewhere}/registry.db",
        "PREFECT_SERVER_API_BASE_PATH": "/theirs",
    }


@pytest.mark.slow
def test_a_default_run_stays_on_loopback_and_in_its_folders(tmp_path):
    home, temporary, workspace, trace = (tmp_path / name for name in ("home", "tmp", "ws", "trace"))
    temporary.mkdir()
    # None of the switches that this process has set.
    env = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    env |= {"HOME": str(home), "TMPDIR": str(temporary), "PYTHONDONTWRITEBYTECODE": "1"}
    env |= settings_for_other_projects(home, workspace, tmp_path / "elsewhere")
    watch = [program("strace"), "-fAy", "--seccomp-bpf", "-e", f"trace={CALLS}", "-o", trace]
    options = {"cwd": workspace, "env": env, "umask": 0o022}
    for command in ([*COMMAND, "retrain", "--trials", "2"], [sys.executable, "-c", SCORE]):
        subprocess.run([*watch, *command], **options, check=True)
    with mock_teacher() as (url, heard):
        subprocess.run([*watch, sys.executable, "-c", LABELS, url], **options, check=True)
    assert len(heard) >= 2
    for server, route, body in (
        ("review", "/api/open", {"editor": "desk"}),
        ("serve", "/summarize", {"text": "It works."}),
    ):
        command = [*watch, *COMMAND, server, "sample", "--port", "0", "--json"]
        with psutil.Popen(command, **options, stdout=subprocess.PIPE) as tracer:
            try:
                url = json.loads(tracer.stdout.readline())["url"]
                httpx.post(url + route, json=body, timeout=240).raise_for_status()
            finally:
                tracer.children()[0].terminate()
    calls = trace.read_text(errors="replace")

    addresses = set(re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"', calls))
    assert {"127.0.0.1"} <= addresses <= {"127.0.0.1", "::1"}
    assert "htons(53)" not in calls
    written = re.findall(r'openat\(\w+<([^>]*)>, "([^"]*)", O_(?:WRONLY|RDWR)', calls)
    paths = {str(Path(*parts)) for parts in written} | set(
        re.findall(r'mkdir\("(/[^"]*)".* = 0', calls)
    )
    allowed = (*map(str, (workspace, temporary, home / ".cache")), "/dev/")
    assert str(workspace / "mlflow.db") in paths
    assert {path for path in paths if not path.startswith(allowed)} == set()
    assert {path.name for path in home.iterdir()} <= {".cache", ".config", ".prefect"}
    assert not [*(workspace / ".gistmill").rglob("uv.lock")]
    for name in (".gistmill", ".dvc", "mlflow.db"):
        assert (workspace / name).stat().st_mode & 0o077 == 0
