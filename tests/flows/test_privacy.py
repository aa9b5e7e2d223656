"""Watches the system calls of a default run, and of every process that it starts."""

import os
import re
import subprocess
import sys
from pathlib import Path

from commands import COMMAND
from services import free_port, program

CALLS = "connect,bind,sendto,sendmsg,sendmmsg,openat,mkdir,mkdirat"
SCORE = "from gistmill_flows import score; score('.gistmill/sample/test.jsonl', 'out.jsonl')"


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


def test_a_default_run_stays_on_loopback_and_in_its_folders(tmp_path):
    home, temporary, workspace, trace = (tmp_path / name for name in ("home", "tmp", "ws", "trace"))
    temporary.mkdir()
    # None of the switches that this process has set.
    env = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    env |= {"HOME": str(home), "TMPDIR": str(temporary), "PYTHONDONTWRITEBYTECODE": "1"}
    env |= settings_for_other_projects(home, workspace, tmp_path / "elsewhere")
    watch = [program("strace"), "-fAy", "--seccomp-bpf", "-e", f"trace={CALLS}", "-o", trace]
    for command in ([*COMMAND, "retrain", "--trials", "2"], [sys.executable, "-c", SCORE]):
        subprocess.run([*watch, *command], cwd=workspace, env=env, check=True, umask=0o022)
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
