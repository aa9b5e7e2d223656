"""Copies that `forget` only names: the user's own files, and other names' data."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from gistmill.corpus import Entry, ReadOptions, read_corpus
from gistmill.errors import GistmillError
from gistmill_flows.data.forgotten.notes import ForgottenNotes
from gistmill_flows.forgetting.copies import Erasure
from gistmill_flows.forgetting.stored_data import StoredData
from gistmill_flows.scoring.draft import Draft
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.files import read_jsonl
from gistmill_registry.store.connection import BATCHES

log = logging.getLogger("gistmill")


def corpus_entries(workspace: Workspace, name: str) -> Iterator[Entry]:
    """The readable rows of the name's corpus, if that is still there."""
    dataset = workspace.settings().datasets.get(name)
    if dataset and (corpus := workspace.root / dataset.corpus).exists():
        try:
            yield from (
                entry for entry in read_corpus(corpus, dataset.read_options) if entry.record
            )
        except GistmillError as error:
            log.warning("The corpus was not searched to its end. %s", error)


def scored_files(erasure: Erasure, ids: set[str]) -> Iterator[str]:
    """The outputs of `score` that MLflow knows of, and that have a row with one of the `ids`."""
    outputs = set()
    for store in erasure.stores:
        if experiment := store.find_experiment(erasure.name + BATCHES):
            runs = store.runs(experiment.experiment_id, {}, deleted=True)
            outputs |= {Path(run.data.params["out"]) for run in runs if "out" in run.data.params}
    for path in filter(Path.is_file, sorted(outputs)):
        with suppress(GistmillError):  # it has been replaced by something else
            rows = read_corpus(path, ReadOptions(text_column="id"))  # they have no other text
            if any(row.record and row.record.documents[0] in ids for row in rows):
                yield str(path)
    # An interrupted batch keeps its rows in a hidden file beside its output.
    drafts = {*erasure.workspace.root.rglob(".*.rows"), *(Draft(out).path for out in outputs)}
    for path in filter(Path.is_file, sorted(drafts)):
        with suppress(ValueError):  # at its last row, which may be cut short
            if any(row["id"] in ids for row in read_jsonl(path)):
                yield str(path)


def other_names(erasure: Erasure, data: StoredData) -> list[str]:
    """Those of this workspace that have stored one of the records, and any with the same file."""
    workspace = erasure.workspace
    found = []
    for name in sorted({*workspace.settings().datasets, *data.of_other_names} - {erasure.name}):
        if name in workspace.settings().datasets:
            records = StoredData(ForgottenNotes(workspace, name), erasure.stores).records
        else:
            shared = data.split_files & data.of_other_names[name]
            records = [record for md5 in shared for record in data.records_in(md5)]
        if any(record in erasure.forgotten for record in records):
            found.append(name)
    return found
