"""Retrains when a corpus's content has changed."""

import time
from typing import Any

from prefect import flow

from gistmill.errors import GistmillError, unknown
from gistmill.hashing import checksum, digest
from gistmill_flows.files import write_text
from gistmill_flows.workspace import Workspace

_SETTLE = 5  # seconds; a file that changed more lately may still be being written


@flow(persist_result=False)
def watch(name: str) -> dict[str, Any] | None:
    """Retrains if the corpus's content is not what the last watch saw."""
    workspace = Workspace.open()
    if name not in (datasets := workspace.settings().datasets):
        raise unknown("dataset", name, datasets)
    corpus, mark = workspace.root / datasets[name].corpus, workspace.state / "watched" / name
    files = [path for path in sorted(corpus.rglob("*")) or [corpus] if path.is_file()]
    if any(0 <= time.time() - file.stat().st_mtime < _SETTLE for file in files):
        return None
    content = digest({str(file.relative_to(corpus)): checksum(file) for file in files})
    if mark.exists() and mark.read_text() == content:
        return None
    from gistmill_flows.training.flow import retrain

    try:
        result = retrain.run_connected(name=name)
    except GistmillError:
        write_text(mark, content)  # the same data would only fail the same way
        raise
    write_text(mark, content)
    return result
