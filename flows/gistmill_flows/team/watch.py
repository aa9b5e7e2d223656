"""Retrains when a corpus's content has changed, or it has new labels."""

import json
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from prefect import flow

from gistmill.corpus.folders import fingerprint, last_change
from gistmill.errors import GistmillError, unknown
from gistmill.hashing import digest
from gistmill_flows.data.dvc import DataRefused
from gistmill_flows.data.labels.sharing import share_labels
from gistmill_flows.data.labels.store import LabelStore
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.files import write_text

_QUIET_FOR = 5  # seconds; a file that changed more recently may still be being written
_FIRST_WAIT, _LONGEST_WAIT = 300, 86_400  # seconds
_UNREADABLE = "unreadable"


@dataclass(frozen=True)
class _Attempt:
    """The last retrain that a watch started."""

    content: str  # a hash of the corpus, its labels, and the settings that decide how it is read
    failures: int  # in a row; 0 once the content is dealt with
    time: float  # when it ended

    @property
    def is_due_again(self) -> bool:
        """A first failure is tried again at the next check. Then the wait doubles each time."""
        if self.failures <= 1:
            return self.failures == 1
        wait = min(_FIRST_WAIT * 2 ** (self.failures - 2), _LONGEST_WAIT)
        return time.time() >= self.time + wait


# Stored schedules name this module and function, so neither can move.
@flow(persist_result=False)
def watch(name: str) -> dict[str, Any] | None:
    """Retrains if the corpus, its labels or how it is read is new, or the last retrain failed."""
    workspace = Workspace.open()
    settings = workspace.settings()
    if not (dataset := settings.datasets.get(name)):
        raise unknown("dataset", name, settings.datasets)
    if (files := _stable_fingerprint(workspace.root / dataset.corpus)) is None:
        return None
    splitting = dataset.split, dataset.date_order, settings.split, settings.gate.min_texts
    content = digest(files, dataset.read_options, splitting, settings.checks)
    share_labels(labels := LabelStore(workspace, name))
    if labelled := labels.fingerprint():
        content = digest(content, labelled)
    state_file = workspace.state / "watched" / f"{name}.json"
    last = _Attempt(**json.loads(state_file.read_bytes())) if state_file.exists() else None
    failures = 1
    if last and last.content == content:
        if not last.is_due_again:
            return None
        failures += last.failures
    from gistmill_flows.training.flow import retrain  # slow, and most checks find nothing new

    try:
        result = retrain.run_as_subflow(name=name)
        if not any("error" in line for line in result["leaderboard"]):
            failures = 0
        return result
    except DataRefused:
        failures = 0  # the same data and settings would only fail the same way
        raise
    finally:
        write_text(state_file, json.dumps(asdict(_Attempt(content, failures, time.time()))))


def _stable_fingerprint(corpus: Path) -> str | None:
    """None while the corpus may still be being written."""
    try:
        return None if 0 <= time.time() - last_change(corpus) < _QUIET_FOR else fingerprint(corpus)
    except GistmillError:
        return _UNREADABLE  # the retrain will tell the webhook why
