"""The `feedback` flow: a file's rows, their texts, a check that they fit, stored labels."""

import logging
from dataclasses import asdict, dataclass
from typing import Any

from gistmill.corpus.fields import content_id
from gistmill.errors import GistmillError
from gistmill.record import Record
from gistmill.source import Source
from gistmill_flows.data.labels.sharing import share_labels
from gistmill_flows.data.labels.store import new_label, provenance_of
from gistmill_flows.data.named_corpus import NamedCorpus
from gistmill_flows.labelling.feedback.request import FeedbackArguments, FeedbackRequest
from gistmill_flows.labelling.feedback.rows import Row, listed, read_summaries, refuse, with_texts
from gistmill_flows.labelling.fit import MISFITS, misfit_of
from gistmill_flows.runtime.flows import name_run, workspace_flow
from gistmill_flows.workspace.settings import Checks
from gistmill_registry.store.runs import current_user

log = logging.getLogger("gistmill")

_FEW_MISFITS = 5  # fewer may be a person's free wording, whatever their share


@dataclass(frozen=True)
class FeedbackResult:
    name: str
    added: int
    unchanged: int  # rows that were stored before, or that a later row replaces
    unedited: int  # rows of `score` that still have the model's summary
    empty: int  # rows with no summary
    total: int  # the name's records that a person has labelled
    fresh: bool

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@workspace_flow(FeedbackArguments, FeedbackRequest)
def feedback(request: FeedbackRequest) -> FeedbackResult:
    """Callers pass the fields of `FeedbackArguments`, which says what each means, and get JSON."""
    corpus, fresh = request.corpus, request.arguments.fresh
    name_run(corpus.name)
    request.workspace.create()
    rows, empty = read_summaries(request.file, request.options)
    share_labels(corpus.labels)
    stored = corpus.labels.read()
    rows, unedited = _edited_rows(rows, corpus, stored)
    _check_fit(rows, request.workspace.settings().checks)
    latest = {content_id(label): label for label in stored if not label.is_model_labelled}
    by_key = {content_id(row.record): row for row in rows}
    new = [row for key, row in by_key.items() if not _is_stored(row, fresh, latest.get(key))]
    author = request.author or current_user()
    corpus.labels.add(new_label(r.record, r.summary, "person", author, not fresh) for r in new)
    share_labels(corpus.labels)
    total = len(latest.keys() | by_key.keys())
    return FeedbackResult(
        corpus.name, len(new), len(rows) - len(new), unedited, empty, total, fresh
    )


def _edited_rows(
    rows: list[Row], corpus: NamedCorpus, labels: list[Record]
) -> tuple[list[Row], int]:
    """Each with its text, but none of a forgotten record; and the number of unedited rows."""
    changed = [row for row in rows if not row.is_unedited]  # the others need no text
    forgotten = corpus.labels.notes.records()
    found = [row for row in with_texts(changed, corpus, labels) if row.record not in forgotten]
    if left_out := len(changed) - len(found):
        log.info("Left out %d rows of forgotten records", left_out)
    edited = [row for row in found if not row.is_unedited]  # a text tells its speakers' labels
    return edited, len(rows) - left_out - len(edited)


def _is_stored(row: Row, fresh: bool, label: Record | None) -> bool:
    """A fresh label stays one if its file is given again without saying so."""
    if not label or label.references != (row.summary,):
        return False
    return not (fresh and provenance_of(label).suggested)


def _check_fit(rows: list[Row], checks: Checks) -> None:
    """Catches shifted rows, swapped columns, and the ids of another file."""
    misfits = []
    for row in rows:
        try:
            source = Source(row.record)
        except GistmillError as error:
            raise GistmillError(f"Nothing was stored. {row.origin}: {error}") from error
        if misfit := misfit_of(row.summary, source, checks.min_overlap):
            misfits.append(f"{row.origin}: {MISFITS[misfit]}")
    if len(misfits) >= _FEW_MISFITS and len(misfits) > checks.max_misfits * len(rows):
        refuse(
            "Many summaries don't fit their texts. Check the columns, and that the ids are those "
            "of this corpus, or lower checks.min_overlap in params.yaml.",
            misfits,
        )
    if misfits:
        log.warning("Check these summaries, which are stored all the same:%s", listed(misfits))
