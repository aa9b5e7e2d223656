"""The MLflow run of one retrain. The same inputs find the same run, so work is never repeated."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from gistmill import __version__
from gistmill.errors import GistmillError
from gistmill.hashing import digest
from gistmill_flows.data.pipeline import PreparedData
from gistmill_flows.data.versions import DatasetVersion
from gistmill_flows.models.latest_data import set_training_dataset
from gistmill_flows.training.request import RetrainRequest
from gistmill_flows.training.study import StudySpec
from gistmill_flows.training.training_data import TrainingData
from gistmill_flows.workspace.code_version import model_code_version
from gistmill_registry.judging.leaderboard import BASELINE
from gistmill_registry.store.connection import Store
from gistmill_registry.store.runs import KEY, KIND, TrackedRun


@dataclass(frozen=True)
class RetrainRun:
    request: RetrainRequest
    store: Store
    data: TrainingData
    tracked: TrackedRun
    method_keys: dict[str, str]  # each method to tune, with the key of its child run

    @classmethod
    def ensure(cls, request: RetrainRequest, store: Store, dataset: DatasetVersion) -> Self:
        """Finds the run by a key of all that decides its result, or else creates it."""
        methods = (BASELINE, *request.methods)
        method_keys = {method: _method_key(request, dataset, method) for method in methods}
        gate = request.settings.gate.model_dump(exclude={"approval"})
        tags = {KIND: "retrain", KEY: digest(method_keys, sorted(request.methods), gate)}
        experiment = store.ensure_experiment(request.name)
        tracked = TrackedRun.ensure(store, experiment, f"retrain on {dataset.version}", tags)
        data = TrainingData(dataset, request.settings.text.drop)
        return cls(request, store, data, tracked, method_keys)

    @property
    def name(self) -> str:
        return self.request.name

    @property
    def dataset(self) -> DatasetVersion:
        return self.data.dataset

    def report_path(self, version: int) -> Path:
        return self.request.workspace.reports / f"{self.name}-{version}.html"

    def log_inputs(self, data: PreparedData) -> None:
        """Logs the lineage, the settings and the data's validation."""
        self.log_lineage(self.tracked)
        self.tracked.log(params={"methods": ",".join(sorted(self.request.methods))})
        # The URLs may hold secrets.
        settings = self.request.settings.model_dump(
            mode="json", exclude={"datasets": True, "webhook": True, "tuning": {"storage"}}
        )
        settings["datasets"] = {self.name: self.request.dataset.model_dump(exclude_none=True)}
        self.store.client.log_dict(self.tracked.id, settings, "params.yaml")
        validation = asdict(data.validation) | {"reading": data.ingest.describe()}
        self.store.client.log_dict(self.tracked.id, validation, "validation.json")

    def log_lineage(self, run: TrackedRun) -> None:
        """Logs the data, code and seed that made a run: this one, or one of its children."""
        settings = self.request.settings
        lineage = {
            "dataset": f"{self.name}/{self.dataset.version}",
            "code_version": model_code_version(),
            "gistmill_version": __version__,
            "seed": settings.seed,
            "trials": self.request.trials,
            "objective": ",".join(settings.rouge.objective),
            "rouge_tokenizer": settings.rouge.tokenizer,
            "rouge_stem": settings.rouge.stem,
        }
        run.log(params=lineage)
        set_training_dataset(run, self.dataset)
        run.log_dataset(self.name, self.dataset.version, self.dataset.info().records)


def _method_key(request: RetrainRequest, dataset: DatasetVersion, method: str) -> str:
    spec = StudySpec.for_method(request, method)
    try:
        return digest(spec.study_name(dataset), request.trials)
    except GistmillError:  # such as a missing encoder, which training will report
        return digest(asdict(spec))
