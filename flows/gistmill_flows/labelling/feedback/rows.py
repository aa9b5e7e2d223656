"""Reads a file of summaries, and finds the text of each."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from gistmill.corpus import Entry, ReadOptions, read_corpus
from gistmill.corpus.columns import match_columns, normalized_name
from gistmill.corpus.fields import content_id
from gistmill.corpus.files import extension
from gistmill.corpus.formulas import unescape_cell
from gistmill.errors import GistmillError
from gistmill.record import Record
from gistmill.summary import Extract
from gistmill.text.words import has_words
from gistmill_flows.data.named_corpus import NamedCorpus
from gistmill_flows.labelling.feedback.edits import is_unedited, read_extracts

_ROWS_IN_MESSAGE = 8
_EDITED_COLUMN = re.compile(
    r"(?:corrected|correction|edited|revised|fixed|final|new)(?:summary)?s?"
)


@dataclass(frozen=True)
class Row:
    origin: str  # its file and line
    summary: str
    record: Record
    extracts: tuple[Extract, ...]  # what the model picked, if it is a row of `score`

    @property
    def is_unedited(self) -> bool:
        return is_unedited(self.summary, self.extracts, self.record)

    @property
    def has_text(self) -> bool:
        return any(map(has_words, self.record.documents))


def read_summaries(file: Path, options: ReadOptions) -> tuple[list[Row], int]:
    """The rows that have a summary, and the number that have none."""
    rows, faults, empty = [], [], 0
    unescape = unescape_cell if extension(file) == ".csv" else str  # it may be `score`'s output
    for entry in read_corpus(file, options, keep=["error", "sentences"]):
        _check_columns(entry, options)
        if entry.record is None and entry.cells.get("error"):
            empty += 1  # a row of `score` for a record that it failed on
        elif (record := entry.record) is None:
            faults.append(entry.error or entry.origin)
        elif len(record.references) > 1:
            faults.append(f"{entry.origin}: it has several summaries. Keep one.")
        elif record.references:
            summary = unescape(record.references[0]).strip()
            record = replace(record, id=unescape(record.id))
            extracts = read_extracts(entry.cells.get("sentences"))
            rows.append(Row(entry.origin, summary, record, extracts))
        else:
            empty += 1
    refuse("Some rows can't be read.", faults)
    if not rows:
        raise GistmillError(f"{file} has no summaries.")
    return rows, empty


def _check_columns(entry: Entry, options: ReadOptions) -> None:
    """A model's summary may stand beside the editor's, under the name that is read by default."""
    if options.summary_column or not entry.columns:
        return
    taken = match_columns(entry.columns, options)["references"]
    for column in entry.columns:
        if _EDITED_COLUMN.fullmatch(normalized_name(column)):
            raise GistmillError(
                f"{taken!r} and {column!r} could each be the summary. Give --summary-column."
            )


def with_texts(rows: list[Row], corpus: NamedCorpus, labels: list[Record]) -> list[Row]:
    """Looks up each row that has only an id: in the corpus, and else among the name's labels.

    The row of a forgotten record that neither has any more is left out.
    """
    if not (ids := {row.record.id for row in rows if not row.has_text}):
        return rows
    in_corpus = (entry.record for entry in corpus.entries(with_forgotten=True) if entry.record)
    found = _by_id(labels, ids) | _by_id(in_corpus, ids)
    gone = corpus.labels.notes.records().ids - found.keys()
    rows = [row for row in rows if row.has_text or row.record.id not in gone]
    no_id, faults = content_id(Record(())), []
    for row in rows:
        if not row.has_text and len(records := found.get(row.record.id, [])) != 1:
            cause = f"{len(records) or 'no'} texts have the id {row.record.id[:80]!r}"
            faults.append(
                f"{row.origin}: {'it has no id or text' if row.record.id == no_id else cause}"
            )
    refuse(
        f"Some rows don't match exactly one record of {corpus.dataset.corpus}. Give each its id or "
        "its text, or name the texts' file with --corpus.",
        faults,
    )
    return [row if row.has_text else replace(row, record=found[row.record.id][0]) for row in rows]


def _by_id(records: Iterable[Record], ids: set[str]) -> dict[str, list[Record]]:
    """The different records that have each of these ids."""
    found: dict[str, dict[str, Record]] = defaultdict(dict)
    for record in records:
        if record.id in ids:
            found[record.id][content_id(record)] = record
    return {record_id: [*each.values()] for record_id, each in found.items()}


def refuse(cause: str, faults: list[str]) -> None:
    """Raises if there are any `faults`, each of which describes a row."""
    if faults:
        raise GistmillError(f"Nothing was stored. {cause}{listed(faults)}")


def listed(faults: list[str]) -> str:
    more = len(faults) - _ROWS_IN_MESSAGE
    lines = faults[:_ROWS_IN_MESSAGE] + [f"and {more:,} more"] * (more > 0)
    return "".join(f"\n  {line}" for line in lines)
