"""What `gistmill stage` runs for dvc.yaml. Each stage is a process, and imports only its own."""

from gistmill.errors import unknown
from gistmill_flows.data.stage_files import StageFiles
from gistmill_flows.workspace import Workspace


def run_stage(workspace: Workspace, stage: str, name: str) -> None:
    settings, files = workspace.settings(), StageFiles(workspace, name)
    if name not in settings.datasets:
        raise unknown("dataset", name, settings.datasets)
    dataset = settings.datasets[name]
    if stage == "ingest":
        from gistmill_flows.data.ingest import ingest
        from gistmill_flows.data.known_stories import KnownStories
        from gistmill_flows.data.labels.store import LabelStore
        from gistmill_flows.data.versions import current_dataset

        files.ingest_report.unlink(missing_ok=True)
        known = KnownStories(current_dataset(workspace, name))
        corpus, labels = workspace.root / dataset.corpus, LabelStore(workspace, name)
        report = ingest(corpus, labels, dataset, settings, known, files.entries)
        report.save(files.ingest_report)
    elif stage == "validate":
        from gistmill_flows.data.validate import validate

        validate(files, settings)
    elif stage == "prepare":
        from gistmill_flows.data.prepare import prepare

        prepare(files)
    else:
        raise unknown("stage", stage, ("ingest", "validate", "prepare"))
