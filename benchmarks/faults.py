"""Kills commands at random moments, races them, starves them of disk, and checks what is left.

python benchmarks/faults.py [--kills 100] [--seed 0]

The kills are shared among `retrain`, `promote`, `rollback` and `score`. Each other command that
writes or serves gets a tenth as many.
"""

import argparse
import json
import resource
import shutil
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from faults_labels import PARTS
from faults_trial import NAME, Trial, outcome

from gistmill_flows import champions

RETRAIN = ["retrain", "news", "--methods", "fuzzy", "--trials", "12"]
SCORE = ["score", "batch.jsonl", "--model", NAME, "--out", "out.jsonl"]
IN_A_ROW = 8  # kills of one job, before it is left to finish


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
        if "gistmill_flows.runtime.prefect_app" in child.cmdline():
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
    for part in PARTS if kills >= 10 else ():
        part(trial, kills // 10)
    return trial.counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with TemporaryDirectory(prefix="gistmill-") as scratch:
        print(json.dumps(run(Path(scratch), options.kills, options.seed), indent=1))
