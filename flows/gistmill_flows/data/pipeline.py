"""Runs the three stages as steps of a flow, and keeps their output as a dataset version."""

import json
import logging
from dataclasses import dataclass
from datetime import UTC, datetime

from ruamel.yaml import YAML

from gistmill.corpus import SPLITS
from gistmill.corpus.folders import fingerprint
from gistmill_flows.data.dvc import data_lock, default_remote, run_dvc
from gistmill_flows.data.ingest_report import IngestReport
from gistmill_flows.data.labels.store import LabelStore
from gistmill_flows.data.stage_files import StageFiles
from gistmill_flows.data.validation_report import ValidationReport
from gistmill_flows.data.versions import DatasetInfo, DatasetVersion, ensure_version
from gistmill_flows.runtime.tasks import step
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.params_file import provisional_dataset
from gistmill_flows.workspace.settings import Dataset

log = logging.getLogger("gistmill")


@dataclass(frozen=True)
class PreparedData:
    dataset: DatasetVersion
    ingest: IngestReport
    validation: ValidationReport


def version_data(workspace: Workspace, name: str, config: Dataset) -> PreparedData:
    """Makes the corpus in `config` the name's current dataset version, if it passes the checks."""
    log.info("Reading and checking %s", config.corpus)
    files = StageFiles(workspace, name)
    with data_lock(workspace), provisional_dataset(workspace.params, name, config):
        workspace.write_code_version()
        ingested = ingest(files, config)
        for line in ingested.describe():
            log.info("%s", line)
        for later in ("validate", "prepare"):
            stage.with_options(name=later, task_run_name=later)(files, later)
        validation = ValidationReport.load(files.validation_report)
        dataset = _keep_as_current(files, config, validation)
    if default_remote(workspace):
        push(dataset)
    sizes = dataset.info().records
    counts = ", ".join(f"{sizes[split]:,} {split}" for split in SPLITS)
    for line in (f"Dataset {name}/{dataset.version}: {counts}", *validation.describe()):
        log.info("%s", line)
    if references := dataset.info().describe_references():
        log.info("References: %s", references)
    return PreparedData(dataset, ingested, validation)


@step("ingest")
def ingest(files: StageFiles, config: Dataset) -> IngestReport:
    """Reads the corpus, unless it, its labels, the settings and the code are as they last were.

    DVC's own hash of the corpus won't do: it skips linked folders, ignored files and other DVC
    repositories, trusts a file's size and time, and is taken after the stage has run. Nor does
    dvc.yaml know that the size of the test split follows `gate.min_texts`.
    """
    last = IngestReport.load(files.ingest_report) if files.ingest_report.exists() else None
    now = (
        fingerprint(files.workspace.root / config.corpus),
        files.workspace.settings().gate.min_texts,
        LabelStore(files.workspace, files.name).fingerprint(),
    )
    is_same = last and (last.key, last.min_test, last.labels) == now
    stage.fn(files, "ingest", *([] if is_same else ["--force"]))
    return IngestReport.load(files.ingest_report)


@step("stage")
def stage(files: StageFiles, stage_name: str, *options: str) -> None:
    target = f"{stage_name}@{files.name}"
    run_dvc(files.workspace, "repro", "--single-item", "--no-run-cache", *options, target)


@step("push")
def push(dataset: DatasetVersion) -> None:
    dataset.push()


def _keep_as_current(
    files: StageFiles, config: Dataset, validation: ValidationReport
) -> DatasetVersion:
    stages = YAML(typ="safe").load(files.workspace.root / "dvc.lock")["stages"]
    info = DatasetInfo(
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        corpus=config.corpus,
        **json.loads(files.counts.read_bytes()),
        set_aside=len(validation.set_aside),
        without_reference=validation.without_reference,
        copies=len(validation.copies),
    )
    pointer = {"outs": stages[f"prepare@{files.name}"]["outs"], "meta": vars(info)}
    dataset = ensure_version(files.workspace, files.name, pointer)
    dataset.make_current()
    return dataset
