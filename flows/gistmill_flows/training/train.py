"""Trains and tunes one method on one dataset version, and logs it to MLflow."""

import logging
import shutil
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, overload

import optuna

from gistmill.hashing import digest
from gistmill.methods import get_method
from gistmill.methods.base import Training
from gistmill.record import Record
from gistmill.rouge.bootstrap import interval
from gistmill.source import Source
from gistmill.tuning.study import Plan, TrialResult, tune
from gistmill_flows.code_version import method_code_version
from gistmill_flows.data.versions import DatasetVersion
from gistmill_flows.workspace import Workspace
from gistmill_registry.gate import Rules, show
from gistmill_registry.local import sqlite_uri
from gistmill_registry.packaging import Package, log_model
from gistmill_registry.tracking import TrackedRun

log = logging.getLogger("gistmill")


@dataclass(frozen=True)
class Recipe:
    """With a dataset version, all that decides a model."""

    plan: Plan
    seed: int
    max_records: int

    def study_key(self, dataset: DatasetVersion) -> str:
        """It leaves out the number of trials, so that asking for more continues a study."""
        plan = replace(self.plan, trials=0)
        revision = get_method(plan.method)(plan.fixed).revision()
        code = method_code_version(plan.method)
        return digest(dataset.version, asdict(plan), self.seed, self.max_records, code, revision)


class Sources(Sequence[Source]):
    """Splits a record into sentences when a method first asks for it; `lead` asks for few."""

    def __init__(self, records: list[Record]) -> None:
        self.records = records
        self._parsed: dict[int, Source] = {}

    def __len__(self) -> int:
        return len(self.records)

    @overload
    def __getitem__(self, index: int) -> Source: ...
    @overload
    def __getitem__(self, index: slice) -> list[Source]: ...
    def __getitem__(self, index: int | slice) -> Source | list[Source]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        index = range(len(self))[index]
        if index not in self._parsed:
            self._parsed[index] = Source(self.records[index])
        return self._parsed[index]


class Material:
    """What training may see of a dataset version, read once for all methods. It has no `test`."""

    def __init__(self, dataset: DatasetVersion) -> None:
        self.dataset = dataset

    @cached_property
    def train(self) -> Sources:
        return Sources(self.dataset.records("train"))

    @cached_property
    def validation(self) -> Sources:
        return Sources(self.dataset.records("validation"))

    @cached_property
    def seen(self) -> set[str]:
        return {record.text_key for record in (*self.train.records, *self.validation.records)}


def train_method(run: TrackedRun, recipe: Recipe, material: Material) -> dict[str, Any]:
    """Fills the method's run, and returns its line of the leaderboard."""
    dataset, plan = material.dataset, recipe.plan
    key = recipe.study_key(dataset)
    study = f"{dataset.name}-{plan.method}-{key}"
    checkpoints = dataset.workspace.state / "checkpoints" / study
    validation = material.validation[: recipe.max_records]
    training = Training(
        material.train,
        validation,
        recipe.seed,
        checkpoints,
        report=lambda step, metrics: run.log(metrics=metrics, step=step),
    )
    logged = run.finished_children()

    def log_trial(trial: TrialResult) -> None:
        if str(trial.number) not in logged:
            child = run.child(f"{plan.method} trial {trial.number}", "trial", str(trial.number))
            child.log(
                _setup(plan.method, trial), {f"tuning_{k}": v for k, v in trial.scores.items()}
            )
            child.finish()

    start = time.perf_counter()
    tuned = tune(plan, training, study_storage(dataset.workspace), study, log_trial)
    seconds = time.perf_counter() - start
    records = [source.record for source in validation]
    package = Package(plan.method, tuned.summarizer, frozenset())
    showing = show(package, records, Rules(measure=plan.measure))
    scores = plan.measure.means(showing.scores)
    run.log(
        tags={"study": study, "chosen_trial": tuned.chosen},
        params=_setup(plan.method, tuned.trials[tuned.chosen]),
        metrics={f"validation_{metric}": value for metric, value in scores.items()}
        | {"training_seconds": seconds, "milliseconds_a_record": showing.milliseconds},
    )
    log_model(run, replace(tuned.summarizer, name=dataset.name), material.seen)
    shutil.rmtree(checkpoints, ignore_errors=True)
    keys = [record.text_key for record in records]
    return {
        "method": plan.method,
        "length": str(tuned.summarizer.length or "its own"),
        "validation": {metric: round(value, 4) for metric, value in scores.items()},
        "interval": [round(end, 2) for end in interval(plan.measure.value(showing.scores), keys)],
        "trials": len(tuned.trials),
        "seconds": round(seconds, 1),
        "milliseconds": round(showing.milliseconds, 2),
        "run_id": run.id,
    }


def _setup(method: str, trial: TrialResult) -> dict[str, Any]:
    return {"method": method, "length": trial.length or "its own", **trial.params}


def study_storage(workspace: Workspace) -> optuna.storages.RDBStorage:
    url = workspace.settings().tuning.storage or sqlite_uri(workspace.state / "optuna.db")
    with workspace.lock("optuna", "another command that is opening Optuna's storage"):
        return optuna.storages.RDBStorage(url)
