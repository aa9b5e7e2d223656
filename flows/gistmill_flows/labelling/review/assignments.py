"""Which editor was given which article, and what they did. It is one file, changed under a lock."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.files import PRIVATE, write_text


@dataclass
class Assignment:
    key: str  # the article's `content_id`
    editor: str
    time: float  # when they last opened or changed it
    state: Literal["open", "skipped", "saved"] = "open"
    draft: str | None = None  # what they have in the box, until it is saved
    suggested: bool = False  # whether they were ever shown a model's summary of it


@contextmanager
def changing_assignments(workspace: Workspace, name: str) -> Iterator[list[Assignment]]:
    """Yields every editor's assignments, oldest first, and writes back what is changed."""
    path = workspace.labelling / name / "visits.json"
    with workspace.lock(f"review-{name}", "another editor's change"):
        before = path.read_text("utf-8") if path.exists() else "[]"
        assignments = [Assignment(**fields) for fields in json.loads(before)]
        yield assignments
        if (after := json.dumps([*map(vars, assignments)], ensure_ascii=False)) != before:
            write_text(path, after, PRIVATE)
