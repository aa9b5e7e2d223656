"""A workspace that `faults.py` troubles, and what must hold of it afterwards."""

import os
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import optuna
import psutil

from gistmill_flows.data.versions import list_datasets
from gistmill_flows.training.study import ensure_storage
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.bundled import SAMPLE
from gistmill_registry.champion.moves import reconcile_history
from gistmill_registry.versions.loading import load_version
from gistmill_registry.versions.models import Models
from gistmill_registry.versions.tags import list_versions

NAME = "news"


class Trial:
    """One workspace, and a count of what it has been through."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.root, self.random = folder / "workspace", random.Random(seed)
        self.counts: Counter[str] = Counter()
        shutil.copytree(SAMPLE, self.root / NAME)

    def start(self, arguments: list[str], cwd: Path | None = None, **options: Any) -> psutil.Popen:
        env = os.environ | {"FAULTS_IN": str(self.root), "PREFECT_API_URL": ""}
        command = [sys.executable, "-m", "gistmill_flows", *arguments]
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        return psutil.Popen(command, cwd=cwd or self.root, env=env, **pipes | options)

    def finish(self, arguments: list[str], cwd: Path | None = None) -> float:
        began, process = time.monotonic(), self.start(arguments, cwd)
        errors = process.communicate()[1]
        assert process.returncode == 0, errors
        return time.monotonic() - began

    def kill(self, arguments: list[str], earliest: float, latest: float) -> bool:
        """Whether the command was still running when its moment came."""
        process = self.start(arguments)
        try:
            errors = process.communicate(timeout=self.random.uniform(earliest, latest))[1]
            assert process.returncode == 0, errors
            return False
        except subprocess.TimeoutExpired:
            process.kill()
            process.communicate()
        self.counts[f"kills of {arguments[0]}"] += 1
        print(dict(self.counts), file=sys.stderr, flush=True)
        self.check()
        return True

    def check(self) -> None:
        marked = [p for p in psutil.process_iter(["environ"]) if p.info["environ"]]
        ours = [p for p in marked if p.info["environ"].get("FAULTS_IN") == str(self.root)]
        alive = psutil.wait_procs(ours, timeout=10)[1]
        assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive), alive
        if not (self.root / "mlflow.db").exists():
            return
        workspace = Workspace(self.root)
        for dataset in list_datasets(workspace):
            assert dataset.info().records
        # Opening is part of the check, but a copy keeps it from mending what the rerun must.
        with TemporaryDirectory() as scratch:
            shutil.copy(self.root / "mlflow.db", scratch)
            (Path(scratch) / ".gistmill").mkdir()
            (Path(scratch) / ".gistmill" / "artifacts").symlink_to(workspace.state / "artifacts")
            for journal in self.root.glob("mlflow.db-*"):
                shutil.copy(journal, scratch)
            self._check_registry(Workspace(Path(scratch)))

    def _check_registry(self, workspace: Workspace) -> None:
        models = Models(store := workspace.ensure_store())
        if not models.find(NAME):
            return
        history = reconcile_history(store, NAME)
        moves = history.completed
        assert all(move.action != "manual" for move in moves), moves
        assert all(first.after == second.before for first, second in pairwise(moves)), moves
        assert (moves[-1].after if moves else None) == models.aliases(NAME).get("champion")
        if history.champion:
            assert load_version(store, NAME, history.champion).summarizer.summarize("It works.")

    def champion(self) -> int:
        return Models(Workspace(self.root).ensure_store()).aliases(NAME)["champion"]


def outcome(root: Path) -> Any:
    """All that a retrain decides, without times and ids."""
    workspace = Workspace(root)
    store, storage = workspace.ensure_store(), ensure_storage(workspace)
    fields = ("version", "method", "aliases", "length", "dataset", "validation", "test")
    trials = {
        name: [
            (trial.user_attrs["slot"], trial.params, trial.value)
            for trial in optuna.load_study(study_name=name, storage=storage).trials
            if trial.value is not None
        ]
        for name in optuna.get_all_study_names(storage)
    }
    for dataset in list_datasets(workspace):
        dataset.check_out()
        assert dataset.records("test")
    return (
        [[getattr(row, field) for field in fields] for row in list_versions(store, NAME)],
        [(move.action, move.after) for move in reconcile_history(store, NAME).completed],
        trials,
    )
