"""Runs DVC in a workspace."""

import subprocess
import sys
from contextlib import AbstractContextManager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from gistmill.errors import GistmillError
from gistmill_flows.runtime.errors import ERROR_PREFIX, TRY_AGAIN, TransientError
from gistmill_flows.runtime.processes import child_process
from gistmill_flows.workspace import Workspace
from gistmill_registry.store.credentials import redacted

# DVC writes these files in place, so a crash can cut one short. It makes them again if they are
# missing. Each is keyed by the words that name it in DVC's error.
_REBUILT = {"dvc.lock'": "dvc.lock", "RWLock-file": ".dvc/tmp/rwlock"}


class DataRefused(GistmillError):
    """A stage can't read the corpus, or it fails a check."""


def default_remote(workspace: Workspace) -> str | None:
    """The URL of the default remote in the workspace's own DVC config, without credentials."""
    # Importing DVC replaces the process's standard streams. This puts them back.
    with redirect_stdout(sys.stdout), redirect_stderr(sys.stderr):
        from dvc.config import Config, merge

        config: dict[str, Any] = {"core": {}, "remote": {}}
        for name in (Config.CONFIG, Config.CONFIG_LOCAL):
            if (path := workspace.root / ".dvc" / name).exists():
                merge(config, Config.load_file(str(path)))
    if not (name := config["core"].get("remote")):
        return None
    if not (url := config["remote"].get(name.lower(), {}).get("url")):
        raise GistmillError(
            f"The workspace's default DVC remote {name} has no URL in .dvc/config, and gistmill "
            f"doesn't read DVC's global config. Run: dvc remote add --default {name} URL"
        )
    return redacted(url)


def cache_folder(workspace: Workspace) -> Path:
    """Where DVC's cache keeps each file, under its MD5 hash."""
    return workspace.root / ".dvc" / "cache" / "files" / "md5"


def data_lock(workspace: Workspace) -> AbstractContextManager[None]:
    return workspace.lock("data", "another command that is preparing data")


def own_config_only(workspace: Workspace) -> dict[str, str]:
    """DVC's environment. A remote or a shared cache in a global config would receive the corpus."""
    no_config = str(workspace.state / "dvc" / "no-config")
    return {
        "DVC_GLOBAL_CONFIG_DIR": no_config,
        "DVC_SYSTEM_CONFIG_DIR": no_config,
        "DVC_SITE_CACHE_DIR": str(workspace.state / "dvc"),
    }


def run_dvc(workspace: Workspace, *arguments: str) -> None:
    """Callers hold the `data_lock`: DVC refuses to run twice at once."""
    # A user's own shell may reset PATH.
    env = own_config_only(workspace) | {"PYTHONIOENCODING": "utf-8", "SHELL": "/bin/sh"}
    pipes: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with child_process("dvc", arguments, env, cwd=workspace.root, **pipes) as process:
        errors = process.communicate()[1].decode(errors="replace")
    if not process.returncode:
        return None
    _, found, message = f"\n{errors}".partition(f"\n{ERROR_PREFIX}")
    if found:
        message = message.partition("\nERROR: failed to reproduce")[0].strip()
        if message.endswith(TRY_AGAIN):
            raise TransientError(message.removesuffix(TRY_AGAIN).strip())
        raise DataRefused(message)
    for words, name in _REBUILT.items():
        if words in errors and (path := workspace.root / name).exists():
            path.replace(workspace.state / f"damaged-{path.name}")
            return run_dvc(workspace, *arguments)
    raise TransientError(redacted(f"dvc {arguments[0]} failed: {errors.strip()[-2000:]}"))
