"""Child processes that never outlive their parent, even after `kill -9`."""

import os
import signal
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

# `read` returns when the parent's end of the pipe closes, however the parent ends.
_GUARD = 'read line; kill -s KILL -- "-$0" 2>/dev/null'
_GRACE = 10  # seconds


@contextmanager
def tethered(
    module: str,
    arguments: Sequence[str],
    env: dict[str, str],
    without: tuple[str, ...] = (),
    **options: Any,
) -> Iterator["subprocess.Popen[Any]"]:
    """Runs a Python module in a process group of its own, and ends the group on the way out.

    It gets `env`, and this process's variables except those that start with any of `without`.
    """
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(without)}
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)])
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        env={**inherited, "PATH": path, **env},
        stdin=subprocess.DEVNULL,
        start_new_session=True,
        **options,
    )
    guard = ["/bin/sh", "-c", _GUARD, str(process.pid)]
    with process, subprocess.Popen(guard, stdin=subprocess.PIPE, start_new_session=True):
        try:
            yield process
        finally:
            with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
                os.killpg(process.pid, signal.SIGTERM)
                process.wait(_GRACE)
