"""The MLflow run of one retrain, found again by what decides its result."""

import logging
from dataclasses import asdict
from typing import Any

from gistmill import GistmillError, __version__
from gistmill.hashing import digest
from gistmill.tuning.study import Plan
from gistmill_flows.code_version import code_version
from gistmill_flows.data.versions import DatasetVersion
from gistmill_flows.training.job import FLOOR, Job
from gistmill_flows.training.train import Material, Recipe, train_method
from gistmill_registry.tracking import KEY, KIND, TrackedRun

log = logging.getLogger("gistmill")


class Experiment:
    def __init__(self, job: Job, dataset: DatasetVersion) -> None:
        self.job, self.dataset, self.store = job, dataset, job.workspace.store()
        self.material = Material(dataset)
        self.methods = tuple(dict.fromkeys((FLOOR, *job.methods)))
        self._keys = {method: self._key(method) for method in self.methods}
        key = digest(self._keys, sorted(job.methods), job.settings.gate.model_dump())
        self.run = TrackedRun.open(
            self.store,
            self.store.experiment(job.name),
            f"retrain on {dataset.version}",
            {KIND: "retrain", KEY: key},
        )

    def recipe(self, method: str) -> Recipe:
        job, settings = self.job, self.job.settings
        fixed = settings.methods.get(method, {})
        plan = Plan(method, job.trials, fixed, job.dataset.length, settings.rouge.measure)
        return Recipe(plan, settings.seed, settings.tuning.max_records)

    def _key(self, method: str) -> str:
        try:
            return digest(self.recipe(method).study_key(self.dataset), self.job.trials)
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
        # The storage URL may hold a password.
        settings = self.job.settings.model_dump(
            mode="json", exclude={"datasets": True, "tuning": {"storage"}}
        )
        settings["datasets"] = {self.job.name: self.job.dataset.model_dump(exclude_none=True)}
        self.store.client.log_dict(self.run.id, settings, "params.yaml")
        self.store.client.log_dict(self.run.id, checks, "validation.json")

    def train(self, method: str) -> dict[str, Any]:
        """The method's line of the leaderboard. A method that finished before is not run again."""
        run = self.run.child(method, "method", self._keys[method])
        if run.result is None:
            log.info("Tuning %s", method)
            with run.running():
                self.describe(run)
                run.finish(train_method(run, self.recipe(method), self.material))
        assert run.result is not None
        return run.result

    def leaderboard(self) -> list[dict[str, Any]]:
        """The lines of a retrain that finished."""
        runs = [self.run.child(method, "method", self._keys[method]) for method in self.methods]
        return ranked([run.result for run in runs if run.result])


def ranked(lines: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Best on validation first, and methods that failed last."""
    return sorted(lines, key=lambda line: -line.get("validation", {}).get("objective", -1))
