"""Runs the real command line."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

COMMAND = [sys.executable, "-m", "gistmill_flows"]


def run(*arguments, cwd=None, stdin="", env=None):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=cwd,
        input=stdin,
        env=os.environ | (env or {}),
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )


def report(*arguments, **options):
    done = run(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(*arguments, **options):
    done = run(*arguments, **options)
    assert (done.returncode, done.stdout) == (1, "")
    assert "Traceback" not in done.stderr
    return done.stderr


@contextmanager
def started(*arguments, cwd=None, env=None, command=COMMAND, **options):
    """A process that runs in the background, and is stopped at the end."""
    argv = [*command, *map(str, arguments)]
    with subprocess.Popen(argv, cwd=cwd, env=os.environ | (env or {}), **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def eventually(check, within=240):
    """The first true value of `check`. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + within
    while not (value := check()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return value
