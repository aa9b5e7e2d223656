"""Leads from a dataset version that `forget` rewrote to the one that took its place."""

from gistmill_flows.data.forgotten.notes import ForgottenNotes, Rewrite
from gistmill_flows.data.versions import (
    DatasetVersion,
    Pointer,
    delete_datasets,
    ensure_version,
    list_datasets,
    version_of,
)


def successors(notes: ForgottenNotes) -> dict[str, Pointer]:
    """For each old version, the pointer of its latest rewrite."""
    direct = {rewrite.old: rewrite.pointer for rewrite in notes.read(Rewrite)}

    def latest(pointer: Pointer) -> Pointer:
        return latest(direct[version]) if (version := version_of(pointer)) in direct else pointer

    return {old: latest(pointer) for old, pointer in direct.items()}


def successor_of(notes: ForgottenNotes, version: str) -> DatasetVersion | None:
    """None unless that version was rewritten, and this workspace has what took its place."""
    pointer = successors(notes).get(version)
    successor = pointer and DatasetVersion(notes.workspace, notes.name, version_of(pointer))
    return successor if successor and successor.pointer_file.exists() else None


def replace_rewritten(notes: ForgottenNotes) -> None:
    """Gives this workspace the new versions in place of any old ones, wherever they were made."""
    workspace, moved = notes.workspace, successors(notes)
    stale = [d for d in list_datasets(workspace) if d.name == notes.name and d.version in moved]
    for dataset in stale:
        successor = ensure_version(workspace, notes.name, moved[dataset.version])
        if dataset.is_current:
            successor.check_out()  # the next `ingest` reads which stories it knew
            successor.make_current()
    if stale:
        delete_datasets(workspace, stale)
