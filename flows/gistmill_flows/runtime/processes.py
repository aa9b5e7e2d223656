"""Child processes that never outlive their parent, even after `kill -9`."""

import os
import signal
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

# A shell script that kills the child's group when the parent's end of a pipe closes. That happens
# however the parent ends.
_WATCHDOG = 'read line; kill -s KILL -- "-$0" 2>/dev/null'
_GRACE = 10  # seconds that a child gets to stop by itself


@contextmanager
def child_process(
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
    watchdog = ["/bin/sh", "-c", _WATCHDOG, str(process.pid)]
    with process, subprocess.Popen(watchdog, stdin=subprocess.PIPE, start_new_session=True):
        try:
            yield process
        finally:
            with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
                os.killpg(process.pid, signal.SIGTERM)
                process.wait(_GRACE)
