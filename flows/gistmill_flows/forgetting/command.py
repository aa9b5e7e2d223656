"""`forget`: find the records, list their copies, store a tombstone, remove, store a receipt."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from gistmill.errors import GistmillError, unknown
from gistmill_flows.data.forgotten.moves import successors
from gistmill_flows.data.forgotten.notes import ForgottenNotes, ForgottenRecords, Receipt
from gistmill_flows.data.labels.sharing import share_labels, share_notes
from gistmill_flows.data.labels.store import LabelStore
from gistmill_flows.data.versions import list_datasets, version_of
from gistmill_flows.forgetting.copies import Copy, Erasure
from gistmill_flows.forgetting.datasets import dataset_copies, delete_old_versions
from gistmill_flows.forgetting.labels import label_copies
from gistmill_flows.forgetting.leftovers import leftover_copies
from gistmill_flows.forgetting.lookup import tombstone_for, with_copies
from gistmill_flows.forgetting.models import versions_that_saw, word_list_copies
from gistmill_flows.forgetting.reports import Page, read_pages, report_copies
from gistmill_flows.forgetting.stored_data import StoredData
from gistmill_flows.forgetting.user_files import corpus_entries, other_names, scored_files
from gistmill_flows.workspace import Workspace
from gistmill_registry.store.connection import Store
from gistmill_registry.store.runs import current_user
from gistmill_registry.versions.models import Models

log = logging.getLogger("gistmill")


@dataclass(frozen=True)
class ForgetResult:
    name: str
    records: list[str]  # the ids of the records and of their near copies
    copies: list[str]  # each place where gistmill had stored one
    removed: bool  # False if they were only listed
    datasets: dict[str, str]  # for each version that was ever rewritten, its successor
    models: list[int]  # the versions that were trained or tuned on one
    files: list[str]  # the user's own, which still hold one
    other_names: list[str]  # which have stored one too


def forget(
    name: str, ids: Sequence[str] = (), *, yes: bool = False, workspace: str | Path | None = None
) -> dict[str, Any]:
    """Lists every stored copy of some records and of their near copies, or erases them for good.

    Args:
        name: The name whose records they are.
        ids: Their ids. With none, it finishes earlier requests, such as a colleague's.
        yes: Whether to erase them.
        workspace: The workspace's folder. By default GISTMILL_WORKSPACE, or the current folder.

    Returns:
        The JSON of `gistmill forget`.
    """
    place = Workspace.open(workspace)
    stores = [*{store.uri: store for store in map(place.ensure_store, (False, True))}.values()]
    _check_name(place, stores[0], name)
    ids = [ids] if isinstance(ids, str) else [*dict.fromkeys(map(str, ids))]
    with place.retrain_lock(name), place.teacher_lock(name):
        share_labels(LabelStore(place, name))
        return vars(_forget(ForgottenNotes(place, name), stores, ids, yes))


def _forget(notes: ForgottenNotes, stores: list[Store], ids: list[str], yes: bool) -> ForgetResult:
    workspace, name, earlier = notes.workspace, notes.name, notes.records()
    if not (ids or earlier):
        raise GistmillError("Name the record to forget with --id.")
    log.info("Searching everything that is stored for %s", name)
    data, pages = StoredData(notes, stores), [*read_pages(workspace, name, stores)]
    corpus = [(e.origin, data.cache.add(e.checked())) for e in corpus_entries(workspace, name)]
    every_record = [*data.records, *(record for _, record in corpus)]

    tombstone = tombstone_for(ids, every_record, data.cache, pages, earlier)
    forgotten = ForgottenRecords([*earlier.tombstones, tombstone], data.cache.hashed)
    records = [*dict.fromkeys(record for record in every_record if record in forgotten)]
    tombstone = with_copies(tombstone, records)
    erasure = Erasure(notes, stores, forgotten, [*earlier.tombstones, tombstone], records)

    copies, models = _find_copies(erasure, data, pages), versions_that_saw(erasure)
    found_ids = {record.id for record in records}
    files = [origin for origin, record in corpus if record in forgotten]
    files += scored_files(erasure, found_ids.union(ids))
    others = other_names(erasure, data)
    if yes:
        log.info("Erasing. If this is cut short, run it again.")
        notes.add(tombstone)
        share_notes(notes)  # from here on, nobody stores the records again
        for copy in copies:
            copy.remove()
        share_notes(notes)
        delete_old_versions(erasure, data)
        _leave_receipt(notes, models)
    moved = {old: version_of(pointer) for old, pointer in successors(notes).items()}
    places = [copy.place for copy in copies]
    return ForgetResult(name, sorted(found_ids), places, yes, moved, models, files, others)


def _find_copies(erasure: Erasure, data: StoredData, pages: list[Page]) -> list[Copy]:
    """In the order of their removal. Those that are found by the records' text go first."""
    by_text = [*word_list_copies(erasure, data.records), *report_copies(erasure, pages)]
    with_text = [*label_copies(erasure), *dataset_copies(erasure, data)]
    is_new = by_text or with_text or _without_receipt(erasure.notes, erasure.forgotten)
    return [*(leftover_copies(erasure) if is_new else ()), *by_text, *with_text]


def _without_receipt(notes: ForgottenNotes, forgotten: ForgottenRecords) -> list[str]:
    """The ids whose erasure has not been finished."""
    return sorted(forgotten.ids.difference(*(receipt.ids for receipt in notes.read(Receipt))))


def _leave_receipt(notes: ForgottenNotes, models: list[int]) -> None:
    if ids := _without_receipt(notes, notes.records()):
        now = datetime.now(UTC).isoformat(timespec="seconds")
        notes.add(Receipt(ids, current_user(), now, models))
    share_notes(notes)


def _check_name(workspace: Workspace, store: Store, name: str) -> None:
    known = {*workspace.settings().datasets, *Models(store).names()}
    known.update(folder.name for folder in workspace.labels.glob("*/"))
    if name not in (known := known | {dataset.name for dataset in list_datasets(workspace)}):
        raise unknown("name", name, known)
