"""Runs DVC in a workspace."""

import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout

from gistmill.errors import GistmillError
from gistmill_flows.faults import Outage
from gistmill_flows.processes import tethered
from gistmill_flows.workspace import Workspace
from gistmill_registry.credentials import redacted

ERROR_PREFIX = "Error: "  # how the command line, and so a stage, begins a user's error

# DVC writes these in place, so a crash can cut one short. It makes them again if they are missing.
_REBUILT = {"dvc.lock'": "dvc.lock", "RWLock-file": ".dvc/tmp/rwlock"}


def has_remote(workspace: Workspace) -> bool:
    # Importing DVC replaces the process's standard streams. This puts them back.
    with redirect_stdout(sys.stdout), redirect_stderr(sys.stderr):
        from dvc.config import Config

    return "remote" in Config(str(workspace.root / ".dvc"))["core"]


def dvc(workspace: Workspace, *arguments: str) -> None:
    """Callers hold the workspace's data lock: DVC refuses to run twice at once."""
    env = {
        "DVC_SITE_CACHE_DIR": str(workspace.state / "dvc"),
        "PYTHONIOENCODING": "utf-8",
        "SHELL": "/bin/sh",  # a user's own shell may reset PATH
    }
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with tethered("dvc", arguments, env, cwd=workspace.root, **pipes) as process:
        errors = process.communicate()[1].decode(errors="replace")
    if not process.returncode:
        return None
    _, found, message = f"\n{errors}".partition(f"\n{ERROR_PREFIX}")
    if found:
        raise GistmillError(message.partition("\nERROR: failed to reproduce")[0].strip())
    for mark, name in _REBUILT.items():
        if mark in errors and (path := workspace.root / name).exists():
            path.replace(workspace.state / f"damaged-{path.name}")
            return dvc(workspace, *arguments)
    raise Outage(redacted(f"dvc {arguments[0]} failed: {errors.strip()[-2000:]}"))
