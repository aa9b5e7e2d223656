"""Runs DVC in a workspace."""

import subprocess

from gistmill.errors import GistmillError
from gistmill_flows.processes import tethered
from gistmill_flows.workspace import Workspace

ERROR_PREFIX = "Error: "  # how the command line, and so a stage, begins a user's error


class DvcFailed(Exception):
    """DVC itself failed, which may pass. A stage's own complaint is a GistmillError."""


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
        return
    _, found, message = f"\n{errors}".partition(f"\n{ERROR_PREFIX}")
    if found:
        raise GistmillError(message.partition("\nERROR: failed to reproduce")[0].strip())
    raise DvcFailed(f"dvc {arguments[0]} failed: {errors.strip()[-2000:]}")
