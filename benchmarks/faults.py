"""Kills commands at random moments, races them, starves them of disk, and checks what is left.

python benchmarks/faults.py [--kills 100] [--seed 0]
"""

import argparse
import json
import os
import random
import resource
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import optuna
import psutil

from gistmill_flows import champions
from gistmill_flows.data.versions import versions
from gistmill_flows.training.train import study_storage
from gistmill_flows.workspace import PACKAGE, Workspace
from gistmill_registry.history import read_history
from gistmill_registry.models import Models

NAME = "news"
RETRAIN = ["retrain", "news", "--methods", "fuzzy", "--trials", "12"]
SCORE = ["score", "batch.jsonl", "--model", NAME, "--out", "out.jsonl"]
IN_A_ROW = 8  # kills of one job, before it is left to finish


class Trial:
    """One workspace, and a count of what it has been through."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.root, self.random = folder / "workspace", random.Random(seed)
        self.counts: Counter[str] = Counter()
        shutil.copytree(PACKAGE / "sample", self.root / NAME)

    def start(self, arguments: list[str], cwd: Path | None = None, **options: Any) -> psutil.Popen:
        env = os.environ | {"FAULTS_IN": str(self.root), "PREFECT_API_URL": ""}
        command = [sys.executable, "-m", "gistmill_flows", *arguments]
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        return psutil.Popen(command, cwd=cwd or self.root, env=env, **pipes, **options)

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
        for dataset in versions(workspace):
            assert dataset.describe()["records"]
        # Opening is part of the check, but a copy keeps it from mending what the rerun must.
        with TemporaryDirectory() as scratch:
            shutil.copy(self.root / "mlflow.db", scratch)
            (Path(scratch) / ".gistmill").mkdir()
            (Path(scratch) / ".gistmill" / "artifacts").symlink_to(workspace.state / "artifacts")
            for journal in self.root.glob("mlflow.db-*"):
                shutil.copy(journal, scratch)
            self._check_registry(Workspace(Path(scratch)))

    def _check_registry(self, workspace: Workspace) -> None:
        models = Models(store := workspace.store())
        if not models.find(NAME):
            return
        history = read_history(store, NAME)
        moves = [move for move in history.moves if move.done]
        assert all(move.action != "manual" for move in moves), moves
        assert all(first.after == second.before for first, second in pairwise(moves)), moves
        assert (moves[-1].after if moves else None) == models.aliases(NAME).get("champion")
        if history.champion:
            assert models.load(NAME, history.champion).summarizer.summarize("It works.")

    def champion(self) -> int:
        return Models(Workspace(self.root).store()).aliases(NAME)["champion"]


def outcome(root: Path) -> Any:
    """All that a retrain decides, without times and ids."""
    workspace = Workspace(root)
    store, storage = workspace.store(), study_storage(workspace)
    fields = ("version", "method", "aliases", "length", "dataset", "validation", "test")
    trials = {
        name: [
            (trial.user_attrs["slot"], trial.params, trial.value)
            for trial in optuna.load_study(study_name=name, storage=storage).trials
            if trial.value is not None
        ]
        for name in optuna.get_all_study_names(storage)
    }
    for dataset in versions(workspace):
        dataset.check_out()
        assert dataset.records("test")
    return (
        [[row[field] for field in fields] for row in Models(store).describe(NAME)],
        [(move.action, move.after) for move in read_history(store, NAME).moves if move.done],
        trials,
    )


def retrain_through(trial: Trial, trouble: Callable[[float], object]) -> None:
    """Adds a record, and compares a troubled retrain with an unbroken one in a copy."""
    number = trial.random.randrange(10**9)
    record = {"text": f"Ferry {number} left. It was late.", "summary": f"Ferry {number} left."}
    with (trial.root / NAME / "train.jsonl").open("a") as file:
        print(json.dumps(record), file=file)
    twin = shutil.copytree(trial.root, trial.root.with_name(f"twin-{number}"))
    trouble(trial.finish(RETRAIN, twin))
    trial.finish(RETRAIN)
    troubled, unbroken = outcome(trial.root), outcome(twin)
    assert troubled == unbroken, (troubled, unbroken)
    trial.counts["retrains equal to an unbroken one"] += 1
    shutil.rmtree(twin)


def kill_retrains(trial: Trial, wanted: int) -> None:
    def kills(seconds: float) -> None:
        for _ in range(min(IN_A_ROW, wanted - trial.counts["kills of retrain"])):
            if not trial.kill(RETRAIN, 0, seconds):
                return

    while trial.counts["kills of retrain"] < wanted:
        retrain_through(trial, kills)


def starve_and_stop(trial: Trial) -> None:
    """Writes fail as on a full disk, and then Prefect's server dies under the flow."""
    for size in (1_000, 60_000, 1_500_000):
        limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (size, size))
        ended(trial, trial.start(RETRAIN, preexec_fn=limit), "runs whose writes failed")
    process = trial.start(RETRAIN)
    process.stderr.readline()
    for child in process.children():
        if "gistmill_flows.prefect_app" in child.cmdline():
            child.kill()
    ended(trial, process, "runs whose server stopped")


def ended(trial: Trial, process: psutil.Popen, kind: str) -> None:
    errors = process.communicate()[1]
    assert "Traceback" not in errors, errors
    assert process.returncode == 0 or "Error: " in errors, errors
    trial.counts[kind] += process.returncode != 0
    trial.check()


def promotion(version: int) -> list[str]:
    return ["promote", NAME, str(version), "--force", "--reason", "a trial"]


def kill_moves(trial: Trial, wanted: int) -> None:
    """Moments lie in a command's last third: until then it only imports."""
    seconds, made = trial.finish(promotion(1)), 0
    while made < wanted:
        for command, expected in ((promotion(2), 2), (["rollback", NAME], 1)):
            if made < wanted:
                killed = trial.kill(command, 0.65 * seconds, seconds)
                made += killed
                seconds *= 1.02 if killed else 0.95  # follows the machine's load
            if trial.champion() != expected == 2:
                champions.promote(NAME, 2, force=True, reason="again", workspace=trial.root)
            elif trial.champion() != expected:
                champions.rollback(NAME, workspace=trial.root)
            assert trial.champion() == expected


def race(trial: Trial) -> None:
    commands = [promotion(1 + n % 2) if n % 3 else ["rollback", NAME] for n in range(8)]
    for process in [trial.start(command) for command in commands]:
        errors = process.communicate()[1]
        assert process.returncode == 0 or "no earlier champion" in errors, errors
        trial.counts["moves at once"] += 1
    trial.check()


def kill_batches(trial: Trial, wanted: int) -> None:
    (trial.root / "batch.jsonl").write_bytes((trial.root / NAME / "test.jsonl").read_bytes() * 300)
    seconds, out = trial.finish(SCORE), trial.root / "out.jsonl"
    expected = out.read_bytes()
    while trial.counts["kills of score"] < wanted:
        out.write_bytes(b"before")
        for _ in range(min(IN_A_ROW, wanted - trial.counts["kills of score"])):
            trial.kill(SCORE, 0.4 * seconds, 0.95 * seconds)
            assert out.read_bytes() in (b"before", expected)
        trial.finish(SCORE)
        assert out.read_bytes() == expected
        trial.counts["batches equal to an unbroken one"] += 1


def run(folder: Path, kills: int, seed: int) -> Counter[str]:
    trial = Trial(folder, seed)
    retrains, batches = max(kills * 4 // 10, 1), max(kills // 5, 1)
    kill_retrains(trial, min(retrains, IN_A_ROW))
    retrain_through(trial, lambda _: starve_and_stop(trial))
    kill_moves(trial, kills - retrains - batches)
    race(trial)
    kill_batches(trial, batches)
    kill_retrains(trial, retrains)
    return trial.counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with TemporaryDirectory(prefix="gistmill-") as scratch:
        print(json.dumps(run(Path(scratch), options.kills, options.seed), indent=1))
