"""The MLflow run of one retrain, found again by what decides its result."""

import json
import logging
from dataclasses import asdict
from typing import Any

from gistmill import GistmillError, __version__
from gistmill.hashing import digest
from gistmill.methods import get_method
from gistmill.tuning.study import Plan
from gistmill_flows.code_version import code_version
from gistmill_flows.data.versions import POINTER, DatasetVersion
from gistmill_flows.training.job import FLOOR, Job
from gistmill_flows.training.leaderboard import Line, ranked
from gistmill_flows.training.material import Material
from gistmill_flows.training.train import Recipe, train_method
from gistmill_registry.models import CHALLENGER, Models
from gistmill_registry.packaging import is_whole
from gistmill_registry.tracking import KEY, KIND, TrackedRun

log = logging.getLogger("gistmill")


class Experiment:
    def __init__(self, job: Job, dataset: DatasetVersion) -> None:
        self.job, self.dataset, self.store = job, dataset, job.workspace.store()
        self.material = Material(dataset)
        self.methods = tuple(dict.fromkeys((FLOOR, *job.methods)))
        self._keys = {method: self._key(method) for method in self.methods}
        gate = job.settings.gate.model_dump(exclude={"approval"})
        key = digest(self._keys, sorted(job.methods), gate)
        experiment = self.store.experiment(job.name)
        self.run = TrackedRun.open(
            self.store,
            experiment,
            f"retrain on {dataset.version}",
            {KIND: "retrain", KEY: key},
        )

    def set_challenger(self, version: int) -> None:
        """From here, anyone on the team can fetch the test split and judge it."""
        pointer = json.dumps(self.dataset.read_pointer())
        self.store.client.set_registered_model_tag(self.job.name, POINTER, pointer)
        Models(self.store).set_alias(self.job.name, CHALLENGER, version)

    def recipe(self, method: str) -> Recipe:
        job, settings = self.job, self.job.settings
        fixed = settings.methods.get(method, {})
        plan = Plan(method, job.trials, fixed, job.dataset.length, settings.rouge.measure)
        return Recipe(plan, settings.seed, settings.tuning.max_records)

    def _key(self, method: str) -> str:
        try:
            return digest(self.recipe(method).study_name(self.dataset), self.job.trials)
        except GistmillError:  # such as a missing encoder, which training will report
            return digest(asdict(self.recipe(method)))

    def describe(self, run: TrackedRun) -> None:
        """Logs what leads a run back to what made it."""
        job, rouge = self.job, self.job.settings.rouge
        lineage = {
            "dataset": f"{job.name}/{self.dataset.version}",
            "code_version": code_version(),
            "gistmill_version": __version__,
            "seed": job.settings.seed,
            "trials": job.trials,
            "objective": ",".join(rouge.objective),
            "rouge_tokenizer": rouge.tokenizer,
            "rouge_stem": rouge.stem,
        }
        run.log(params=lineage)
        run.log_dataset(job.name, self.dataset.version, self.dataset.describe()["records"])

    def begin(self, checks: dict[str, Any]) -> None:
        self.dataset.check_out()
        self.describe(self.run)
        self.run.log(params={"methods": ",".join(sorted(self.job.methods))})
        # The URLs may hold secrets.
        settings = self.job.settings.model_dump(
            mode="json", exclude={"datasets": True, "webhook": True, "tuning": {"storage"}}
        )
        settings["datasets"] = {self.job.name: self.job.dataset.model_dump(exclude_none=True)}
        self.store.client.log_dict(self.run.id, settings, "params.yaml")
        self.store.client.log_dict(self.run.id, checks, "validation.json")

    def train(self, method: str) -> Line:
        """The method's line of the leaderboard. A method that finished before is not run again."""
        run = self._method_run(method)
        if run.result is None or not is_whole(run):
            with run.running():
                self.describe(run)
                run.finish(self._train_somewhere(run, self.recipe(method)))
        assert run.result is not None
        return run.result

    def _train_somewhere(self, run: TrackedRun, recipe: Recipe) -> Line:
        method, where = recipe.plan.method, ""
        if get_method(method).neural:
            from gistmill_flows.team.remote import train_on_workers

            if line := train_on_workers(run, recipe, self.material):
                return line
            where = " here: the gpu pool has no live worker"
        log.info("Tuning %s%s", method, where)
        return train_method(run, recipe, self.material)

    def leaderboard(self) -> list[Line]:
        """The lines of a retrain that finished."""
        return ranked(run.result for run in map(self._method_run, self.methods) if run.result)

    def _method_run(self, method: str) -> TrackedRun:
        return self.run.child(method, "method", self._keys[method])
