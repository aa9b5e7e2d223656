"""The main job: corpus, dataset version, tuned methods, challenger, verdict."""

import logging
from pathlib import Path
from typing import Any

from prefect import get_run_logger

from gistmill.corpus import SPLITS
from gistmill.errors import GistmillError
from gistmill_flows.data.dvc import default_remote, dvc
from gistmill_flows.data.reading import Reading, reading_key
from gistmill_flows.data.stages import READING, stage_folder
from gistmill_flows.data.versions import DatasetVersion, data_lock, keep_version
from gistmill_flows.remembering import trying_out
from gistmill_flows.training.decision import decide, register
from gistmill_flows.training.experiment import Experiment
from gistmill_flows.training.job import Job, admit
from gistmill_flows.training.leaderboard import Line, ranked
from gistmill_flows.training.outcome import conclude, unchanged
from gistmill_flows.training.takeover import check_name
from gistmill_flows.webhook import notify, reporting_failure
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace_flow import name_run, step, workspace_flow
from gistmill_registry.credentials import describe

log = logging.getLogger("gistmill")


@workspace_flow(admit)
def retrain(
    corpus: str | Path | None = None,
    name: str | None = None,
    *,
    methods: list[str] | None = None,
    trials: int | None = None,
    promote: bool = True,
    sentences: int | None = None,
    words: int | None = None,
    ratio: float | None = None,
    text_column: str | None = None,
    summary_column: str | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
    language: str | None = None,
    workspace: str | Path | None = None,
) -> dict[str, Any]:
    """Versions and checks a corpus, tunes each method, and promotes the best if it wins."""
    with reporting_failure(Workspace.locate(workspace), name or "retrain"):
        job = Job.resolve(**locals())
    name_run(job.name)
    job.make_workspace()
    with reporting_failure(job.workspace, job.name), job.workspace.retrain_lock(job.name):
        check_name(job)
        dataset, checks = version_data(job)
        experiment = Experiment(job, dataset)
        answer = unchanged(experiment) or train_and_judge(experiment, checks)
    get_run_logger().info(answer["reason"])
    return answer


def train_and_judge(experiment: Experiment, checks: dict[str, Any]) -> dict[str, Any]:
    with experiment.run.running():
        experiment.begin(checks)
        leaderboard = ranked(try_method(experiment, method) for method in experiment.methods)
        version = register(experiment, leaderboard)
        decision = decide(experiment, version, leaderboard)
        return conclude(experiment, decision, leaderboard, checks)


def version_data(job: Job) -> tuple[DatasetVersion, dict[str, Any]]:
    log.info("Reading and checking %s", job.dataset.corpus)
    with data_lock(job.workspace), trying_out(job.workspace.params, job.name, job.dataset):
        reading = ingest(job)
        for line in reading.describe():
            log.info("%s", line)
        for name in ("validate", "prepare"):
            stage.with_options(name=name, task_run_name=name)(job, name)
        dataset, checks = keep_version(job.workspace, job.name)
    checks["reading"] = reading.describe()
    if default_remote(job.workspace):
        push(dataset)
    sizes = dataset.describe()["records"]
    counts = ", ".join(f"{sizes[split]:,} {split}" for split in SPLITS)
    log.info("Dataset %s/%s: %s", job.name, dataset.version, counts)
    if checks["without_reference"]:
        log.info("Left out %d with no reference", checks["without_reference"])
    if checks["corrected"]:
        log.info("Took the later summary for %d texts that have two", checks["corrected"])
    if checks["set_aside"]:
        problems = ", ".join(f"{problem}: {count}" for problem, count in checks["problems"].items())
        log.info("Set aside %d (%s). The report lists them.", len(checks["set_aside"]), problems)
    return dataset, checks


def try_method(experiment: Experiment, method: str) -> Line:
    """One method's failure is shown on the leaderboard, and the others go on."""
    try:
        return train(experiment, method)
    except Exception as error:
        cause = describe(error)
        notify(experiment.job.workspace, "failed", experiment.job.name, None, f"{method}: {cause}")
        log.warning("%s failed: %s", method, cause)
        if not isinstance(error, GistmillError):
            get_run_logger().exception("Where %s failed", method)
        return {"method": method, "error": cause}


@step("ingest")
def ingest(job: Job) -> Reading:
    """Reads the corpus, unless it and the settings are what the stage read last time."""
    path = stage_folder(job.workspace, job.name) / READING
    last = Reading.load(path)
    is_same = last and last.key == reading_key(job.workspace.root / job.dataset.corpus)
    stage.fn(job, "ingest", *([] if is_same else ["--force"]))
    reading = Reading.load(path)
    assert reading
    return reading


@step("stage")
def stage(job: Job, name: str, *options: str) -> None:
    dvc(job.workspace, "repro", "--single-item", "--no-run-cache", *options, f"{name}@{job.name}")


@step("push")
def push(dataset: DatasetVersion) -> None:
    dataset.push()


@step("train {method}")
def train(experiment: Experiment, method: str) -> Line:
    return experiment.train(method)
