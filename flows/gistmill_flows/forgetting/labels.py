"""Copies in labels, on a team's server too, and in editors' drafts."""

from collections.abc import Iterator
from functools import partial

from gistmill_flows.data.labels.sharing import SharedFile, SharedFiles, share_labels
from gistmill_flows.data.labels.store import LabelStore, without_forgotten
from gistmill_flows.forgetting.copies import Copy, Erasure
from gistmill_flows.labelling.review.assignments import changing_assignments


def label_copies(erasure: Erasure) -> Iterator[Copy]:
    labels = LabelStore(erasure.workspace, erasure.name)
    if count := sum(label in erasure.forgotten for label in labels.read()):
        yield Copy(f"labels ({count:,})", labels.remove_forgotten)
    if erasure.workspace.has_team:
        shared = SharedFiles(labels)
        held = [file for file in shared.stored if _holds_one(shared.read(file), erasure)]
        if held:
            remove = partial(_remove_shared, labels, shared, held)
            yield Copy(f"label files in the team's MLflow ({len(held):,})", remove)
    keys = {key for tombstone in erasure.tombstones for key in tombstone.content_ids}
    with changing_assignments(erasure.workspace, erasure.name) as assignments:
        count = sum(each.key in keys and each.draft is not None for each in assignments)
    if count:
        yield Copy(f"editors' drafts ({count:,})", partial(_remove_assignments, erasure, keys))


def _holds_one(content: bytes, erasure: Erasure) -> bool:
    return without_forgotten(content, erasure.forgotten) != content


def _remove_shared(labels: LabelStore, shared: SharedFiles, files: list[SharedFile]) -> None:
    share_labels(labels)  # first, so that the other labels of those files are on the server
    for file in files:
        shared.delete(file)


def _remove_assignments(erasure: Erasure, keys: set[str]) -> None:
    with changing_assignments(erasure.workspace, erasure.name) as assignments:
        assignments[:] = [assignment for assignment in assignments if assignment.key not in keys]
