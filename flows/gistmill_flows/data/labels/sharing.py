"""Exchanges a name's labels with a team. Its MLflow keeps them, in the experiment NAME.labels."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory

from gistmill_flows.data.labels.store import LabelStore, file_name

log = logging.getLogger("gistmill")


def share_labels(labels: LabelStore) -> None:
    """Sends the files that the server lacks, and fetches the rest. With no team it does nothing."""
    if not labels.workspace.has_team:
        return
    from gistmill_registry.store.runs import KIND, TrackedRun
    from gistmill_registry.versions.models import Models

    store = labels.workspace.ensure_store()
    Models(store).check_ours(labels.name)
    title, tags = f"{labels.name}.labels", {KIND: "labels"}
    experiment = store.find_experiment(title)
    # There is one run, unless two machines each made theirs at the same moment.
    runs = (
        [run.info.run_id for run in store.runs(experiment.experiment_id, tags)]
        if experiment
        else []
    )
    theirs = [(run, file) for run in runs for file in store.client.list_artifacts(run)]
    ours = {file.name: file for file in labels.files()}
    # An upload that was cut short has the wrong size, and is sent again.
    whole = {(file.path, file.file_size) for _, file in theirs}
    if unsent := [file for name, file in ours.items() if (name, file.stat().st_size) not in whole]:
        target = TrackedRun.ensure(store, store.ensure_experiment(title), "labels", tags)
        for file in unsent:
            store.client.log_artifact(target.id, str(file))
        target.finish()
    for run, stored in theirs:
        if stored.path not in ours and not stored.is_dir:
            with TemporaryDirectory(prefix="gistmill-") as scratch:
                _accept(Path(store.client.download_artifacts(run, stored.path, scratch)), labels)


def _accept(download: Path, labels: LabelStore) -> None:
    if file_name(content := download.read_bytes()) == download.name:
        labels.add_file(content)
    else:
        log.warning("Left out the team's label file %s, which is damaged", download.name)
