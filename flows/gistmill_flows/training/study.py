"""A method's Optuna study: what decides it, and where it is stored."""

import os
from dataclasses import asdict, dataclass, replace
from typing import Self
from warnings import catch_warnings

import optuna

from gistmill.hashing import digest
from gistmill.methods import get_method
from gistmill.methods.base import Training
from gistmill.tuning.study import Plan
from gistmill_flows.data.versions import DatasetVersion
from gistmill_flows.training.request import RetrainRequest
from gistmill_flows.training.training_data import TrainingData
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.code_version import method_code_version
from gistmill_registry.store.local import sqlite_uri

_HEARTBEAT = 5  # seconds


@dataclass(frozen=True)
class StudySpec:
    """With a dataset version and the code, all that decides a model."""

    plan: Plan
    seed: int
    max_records: int  # of validation, for a trial
    drop: tuple[str, ...] = ()  # the patterns of `text.drop`

    @classmethod
    def for_method(cls, request: RetrainRequest, method: str) -> Self:
        settings = request.settings
        fixed = settings.methods.get(method, {})
        plan = Plan(method, request.trials, fixed, request.dataset.length, settings.rouge.measure)
        return cls(plan, settings.seed, settings.tuning.max_records, settings.text.drop)

    def study_name(self, dataset: DatasetVersion) -> str:
        """It leaves out the number of trials, so that asking for more continues a study."""
        plan, method = asdict(replace(self.plan, trials=0)), self.plan.method
        revision = get_method(method)(self.plan.fixed).revision()
        inputs = dataset.version, self.seed, self.max_records, method_code_version(method), revision
        return f"{dataset.name}-{method}-{digest(plan, inputs, self.drop)}"

    def training(self, data: TrainingData) -> Training:
        dataset = data.dataset
        checkpoints = dataset.workspace.checkpoints / dataset.name / self.study_name(dataset)
        return Training(data.train, data.validation[: self.max_records], self.seed, checkpoints)


def ensure_storage(workspace: Workspace, shared: bool = False) -> optuna.storages.RDBStorage:
    """Optuna's storage. If it is `shared`, trials have heartbeats, so others notice a dead one."""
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
