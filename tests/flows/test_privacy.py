"""Watches the system calls of a default run, and of every process that it starts."""

import os
import re
import subprocess
from pathlib import Path

from commands import COMMAND
from services import free_port, program

CALLS = "connect,bind,sendto,sendmsg,sendmmsg,openat,mkdir,mkdirat"


def test_a_default_run_stays_on_loopback_and_in_its_folders(tmp_path):
    home, temporary, workspace, trace = (tmp_path / name for name in ("home", "tmp", "ws", "trace"))
    for folder in (home, temporary, workspace):
        folder.mkdir()
    # A user's bare environment: none of the switches that this process has set.
    env = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    env |= {"HOME": str(home), "TMPDIR": str(temporary), "PYTHONDONTWRITEBYTECODE": "1"}
    env["HTTP_PROXY"] = f"http://127.0.0.1:{free_port()}"  # any request sent there fails
    watch = [program("strace"), "-fAy", "--seccomp-bpf", "-e", f"trace={CALLS}", "-o", trace]
    for arguments in (
        ["retrain", "--trials", "2"],
        ["score", ".gistmill/sample/test.jsonl", "--out", "out.jsonl"],
    ):
        subprocess.run([*watch, *COMMAND, *arguments], cwd=workspace, env=env, check=True)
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
    assert [path.name for path in home.iterdir()] in ([], [".cache"])
