"""Exchanges a name's labels with a team, and its notes of forgotten records. MLflow keeps them."""

import logging
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from gistmill_flows.data.file_set import FileSet, file_name
from gistmill_flows.data.forgotten.moves import replace_rewritten
from gistmill_flows.data.forgotten.notes import ForgottenNotes
from gistmill_flows.data.labels.store import LabelStore

log = logging.getLogger("gistmill")

SharedFile = tuple[str, str]  # its run's id, and its name


def share_labels(labels: LabelStore) -> None:
    """Sends the files that the server lacks, and fetches the rest. With no team it does nothing.

    Whatever a colleague has forgotten is removed here first, so that it is never sent again.
    """
    if not labels.workspace.has_team:
        return
    share_notes(labels.notes)
    replace_rewritten(labels.notes)
    labels.remove_forgotten()
    SharedFiles(labels).exchange()


def share_notes(notes: ForgottenNotes) -> None:
    if notes.workspace.has_team:
        SharedFiles(notes).exchange()


class SharedFiles:
    """The team's copy of a set of files, as it was when it was first listed."""

    def __init__(self, files: FileSet) -> None:
        from gistmill_registry.store.runs import KIND
        from gistmill_registry.versions.models import Models

        self._files, self._store = files, files.workspace.ensure_store()
        Models(self._store).check_ours(files.name)
        self._title, self._tags = f"{files.name}.{files.kind}", {KIND: files.kind}

    @cached_property
    def stored(self) -> dict[SharedFile, int | None]:
        """The size of each."""
        if not (experiment := self._store.find_experiment(self._title)):
            return {}
        # There is one run, unless two machines each made theirs at the same moment.
        return {
            (run.info.run_id, file.path): file.file_size
            for run in self._store.runs(experiment.experiment_id, self._tags)
            for file in self._store.client.list_artifacts(run.info.run_id)
            if not file.is_dir
        }

    def exchange(self) -> None:
        self._fetch()
        self._send()

    def read(self, file: SharedFile) -> bytes:
        with TemporaryDirectory(prefix="gistmill-") as scratch:
            return Path(self._store.client.download_artifacts(*file, scratch)).read_bytes()

    def delete(self, file: SharedFile) -> None:
        from gistmill_registry.store.artifacts import delete_artifact

        delete_artifact(self._store, self._store.client.get_run(file[0]).info.artifact_uri, file[1])

    def _fetch(self) -> None:
        ours = {file.name for file in self._files.files()}
        for run, name in (file for file in self.stored if file[1] not in ours):
            if file_name(content := self.read((run, name))) == name:
                self._files.add_file(content)
            else:
                log.warning(
                    "Left out the team's file %s of %s, which is damaged", name, self._title
                )

    def _send(self) -> None:
        from gistmill_registry.store.runs import TrackedRun

        # An upload that was cut short has the wrong size, and is sent again.
        whole = {(name, size) for (_, name), size in self.stored.items()}
        if unsent := [f for f in self._files.files() if (f.name, f.stat().st_size) not in whole]:
            experiment = self._store.ensure_experiment(self._title)
            run = TrackedRun.ensure(self._store, experiment, self._files.kind, self._tags)
            for file in unsent:
                self._store.client.log_artifact(run.id, str(file))
            run.finish()
