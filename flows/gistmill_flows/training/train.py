"""Trains and tunes one method on one dataset version, and logs it to MLflow."""

import os
import shutil
import socket
import time
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from warnings import catch_warnings

import optuna

from gistmill.hashing import digest
from gistmill.methods import get_method
from gistmill.methods.base import Training
from gistmill.tuning.slots import open_study
from gistmill.tuning.study import Plan, Search, TrialResult, Tuned, tune
from gistmill_flows.code_version import method_code_version
from gistmill_flows.data.versions import DatasetVersion
from gistmill_flows.training.material import Material
from gistmill_flows.workspace import Workspace
from gistmill_registry.gate import Rules, show
from gistmill_registry.local import sqlite_uri
from gistmill_registry.packaging import Package, log_model
from gistmill_registry.tracking import TrackedRun

_HEARTBEAT = 5  # seconds


@dataclass(frozen=True)
class Recipe:
    """With a dataset version, all that decides a model."""

    plan: Plan
    seed: int
    max_records: int

    def study_name(self, dataset: DatasetVersion) -> str:
        """It leaves out the number of trials, so that asking for more continues a study."""
        plan, method = asdict(replace(self.plan, trials=0)), self.plan.method
        revision = get_method(method)(self.plan.fixed).revision()
        inputs = dataset.version, self.seed, self.max_records, method_code_version(method), revision
        return f"{dataset.name}-{method}-{digest(plan, inputs)}"

    def training(self, material: Material) -> Training:
        dataset = material.dataset
        checkpoints = (
            dataset.workspace.state / "checkpoints" / dataset.name / self.study_name(dataset)
        )
        validation = material.validation[: self.max_records]
        return Training(material.train, validation, self.seed, checkpoints)


def search(recipe: Recipe, material: Material) -> None:
    """Runs trials of a shared study, and leaves the logging to the process that leads it."""
    dataset, training = material.dataset, recipe.training(material)
    storage = study_storage(dataset.workspace, shared=True)
    study = open_study(storage, recipe.study_name(dataset), shared=True)
    # A folder of its own, since the leader may be training in the same workspace.
    with TemporaryDirectory(prefix="search-", dir=dataset.workspace.state) as checkpoints:
        own = replace(training, checkpoints=Path(checkpoints))
        Search(recipe.plan, own, study).run(lambda trial: None)


def train_method(
    run: TrackedRun, recipe: Recipe, material: Material, shared: bool = False
) -> dict[str, Any]:
    """Fills the method's run, and returns its line of the leaderboard."""
    dataset, plan, study = material.dataset, recipe.plan, recipe.study_name(material.dataset)
    training = replace(
        recipe.training(material), report=lambda step, metrics: run.log(metrics=metrics, step=step)
    )
    logged = run.children()

    def log_trial(trial: TrialResult) -> None:
        key = str(trial.number)
        # The UI's list shows no metric until one is picked, so the name has the score.
        score = f"{trial.scores['objective']:.2f}" if trial.scores else "pruned"
        child = logged.get(key) or run.add_child(f"{score} {plan.method} trial {key}", "trial", key)
        if not child.finished:
            params = _setup(plan.method, trial) | {"dataset": f"{dataset.name}/{dataset.version}"}
            child.log(params, {f"tuning_{k}": v for k, v in trial.scores.items()})
            child.finish()

    start = time.perf_counter()
    tuned = tune(plan, training, study_storage(dataset.workspace, shared), study, log_trial, shared)
    seconds = time.perf_counter() - start
    records = [source.record for source in training.validation]
    package = Package(plan.method, tuned.summarizer, frozenset())
    showing = show(package, records, Rules(measure=plan.measure))
    setup = _setup(plan.method, tuned.trials[tuned.chosen])
    run.log(
        tags={"study": study, "chosen_trial": tuned.chosen, "host": socket.gethostname()},
        params=setup,
        metrics={f"validation_{metric}": value for metric, value in showing.means.items()}
        | {"training_seconds": seconds, "milliseconds_a_record": showing.milliseconds},
    )
    _log_files(run, tuned, material)
    shutil.rmtree(training.checkpoints or "", ignore_errors=True)
    return {
        "method": plan.method,
        "length": setup["length"],
        "validation": {metric: round(value, 4) for metric, value in showing.means.items()},
        "interval": showing.interval,
        "trials": len(tuned.trials),
        "seconds": round(seconds, 1),
        "milliseconds": round(showing.milliseconds, 2),
        "run_id": run.id,
    }


def _log_files(run: TrackedRun, tuned: Tuned, material: Material) -> None:
    from gistmill_flows.reports.plots import plain_style, study_plots

    summarizer = replace(tuned.summarizer, name=material.dataset.name)
    log_model(run, summarizer, material.seen, material.profile)
    with plain_style():
        for name, figure in study_plots(tuned).items():
            run.client.log_figure(run.id, figure, f"optuna/{name}.png")


def _setup(method: str, trial: TrialResult) -> dict[str, Any]:
    return {"method": method, "length": str(trial.length or "its own"), **trial.params}


def study_storage(workspace: Workspace, shared: bool = False) -> optuna.storages.RDBStorage:
    """In a `shared` study each trial has a heartbeat, by which others notice its death."""
    url = os.environ.get("GISTMILL_OPTUNA_STORAGE") or workspace.settings().tuning.storage
    with (
        workspace.lock("optuna", "another command that is opening Optuna's storage"),
        catch_warnings(action="ignore", category=optuna.exceptions.ExperimentalWarning),
    ):
        return optuna.storages.RDBStorage(
            url or sqlite_uri(workspace.state / "optuna.db"),
            heartbeat_interval=_HEARTBEAT if shared else None,
            grace_period=6 * _HEARTBEAT,
        )
