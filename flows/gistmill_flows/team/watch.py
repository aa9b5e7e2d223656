"""Retrains when a corpus's content has changed."""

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
from gistmill_flows.files import write_text
from gistmill_flows.workspace import Workspace

_SETTLE = 5  # seconds; a file that changed more lately may still be being written
_FIRST_WAIT, _LONGEST_WAIT = 300, 86_400  # seconds
_UNREADABLE = "unreadable"


@dataclass(frozen=True)
class _Attempt:
    """The last retrain that a watch started."""

    content: str
    failures: int  # in a row; 0 once the content is dealt with
    time: float

    @property
    def is_due_again(self) -> bool:
        """A first failure is tried again at the next look. Then the wait doubles each time."""
        if self.failures <= 1:
            return self.failures == 1
        wait = min(_FIRST_WAIT * 2 ** (self.failures - 2), _LONGEST_WAIT)
        return time.time() >= self.time + wait


@flow(persist_result=False)
def watch(name: str) -> dict[str, Any] | None:
    """Retrains if the corpus or how it is read is new, or the last retrain on it failed."""
    workspace = Workspace.open()
    settings = workspace.settings()
    if not (dataset := settings.datasets.get(name)):
        raise unknown("dataset", name, settings.datasets)
    if (files := _settled_content(workspace.root / dataset.corpus)) is None:
        return None
    content = digest(files, dataset.read_options, settings.split, settings.checks)
    mark = workspace.state / "watched" / f"{name}.json"
    last = _Attempt(**json.loads(mark.read_bytes())) if mark.exists() else None
    failures = 1
    if last and last.content == content:
        if not last.is_due_again:
            return None
        failures += last.failures
    from gistmill_flows.training.flow import retrain

    try:
        result = retrain.run_connected(name=name)
        if not any("error" in line for line in result["leaderboard"]):
            failures = 0
        return result
    except DataRefused:
        failures = 0  # the same data and settings would only fail the same way
        raise
    finally:
        write_text(mark, json.dumps(asdict(_Attempt(content, failures, time.time()))))


def _settled_content(corpus: Path) -> str | None:
    try:
        return None if 0 <= time.time() - last_change(corpus) < _SETTLE else fingerprint(corpus)
    except GistmillError:
        return _UNREADABLE  # the retrain will tell the webhook why
