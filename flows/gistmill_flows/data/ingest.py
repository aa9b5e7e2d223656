"""The first stage: reads a corpus, and gives each record a story, a split and facts to check."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from gistmill.corpus import Entry, read_corpus
from gistmill.corpus.date_column import CorpusDates, DateColumn
from gistmill.corpus.folders import fingerprint, stat_hash
from gistmill.corpus.reader import files_by_split
from gistmill.errors import GistmillError
from gistmill.hashing import digest
from gistmill.record import Record
from gistmill.source import Source
from gistmill.stories.grouping import find_stories
from gistmill.text.languages import detect_language, get_language
from gistmill.text.limits import MAX_SENTENCES
from gistmill.text.markup import plain_text
from gistmill.text.words import has_words, tokenize, visible
from gistmill_flows.data.entries import IngestedEntry
from gistmill_flows.data.forgotten.notes import ForgottenRecords
from gistmill_flows.data.ingest_report import IngestReport
from gistmill_flows.data.known_stories import KnownStories
from gistmill_flows.data.labels.merging import with_labels
from gistmill_flows.data.labels.store import LabelStore
from gistmill_flows.data.overlap import token_overlap
from gistmill_flows.data.split_assignment import SplitAssigner
from gistmill_flows.runtime.errors import TransientError
from gistmill_flows.workspace.files import replacing
from gistmill_flows.workspace.settings import Dataset, Settings

_SHORT_TEXT = 1000  # characters


def ingest(
    corpus: Path,
    labels: LabelStore,
    dataset: Dataset,
    settings: Settings,
    known: KnownStories,
    out: Path,
) -> IngestReport:
    """Writes an `IngestedEntry` for each row of the corpus, and each label, to `out`.

    A split depends on all the records, so their texts wait in a temporary file meanwhile.
    """
    before, files = stat_hash(corpus), _file_names(corpus)
    by_date, min_test = dataset.split == "date", settings.gate.min_texts
    if by_date and (named := files.get("test") or files.get("validation")):
        raise GistmillError(
            f"The name of {named[0]} gives its records a split, and so would --split date. Rename "
            "it, or give --split hash."
        )
    report = IngestReport(fingerprint(corpus), files, min_test, labels=labels.fingerprint())
    options = dataset.read_options
    with replacing(out) as draft, TemporaryFile(dir=draft.parent) as texts:
        try:
            read = report.noting_columns(read_corpus(corpus, options), options)
            kept = _unless_forgotten(
                with_labels(read, labels.read()), labels.notes.records(), report
            )
            entries, date_column = _measure_all(kept, texts)
        finally:  # a file that is half written may also fail to be read
            if stat_hash(corpus) != before:
                raise TransientError(f"{corpus} changed while it was being read")
        report.require_named_columns(options)
        dates = date_column.read(dataset.date_order)
        report.warnings += _date_warnings(dates, dataset)
        usable = {
            row: replace(entry, date=dates.dates[row])
            for row, entry in enumerate(entries)
            if entry.references
        }
        texts.seek(0)
        records = (Record.from_json(json.loads(t)) for row, t in enumerate(texts) if row in usable)
        memberships = dict(zip(usable, find_stories(records), strict=True))
        assigner = SplitAssigner(settings.split, min_test, by_date, files, known)
        assigned = assigner.assign(usable, memberships)
        texts.seek(0)
        with draft.open("w", encoding="utf-8") as file:
            for row, text in enumerate(texts):
                entry = replace(assigned.get(row, entries[row]), record=json.loads(text))
                file.write(json.dumps(entry.to_json(), ensure_ascii=False) + "\n")
    return report


def _file_names(corpus: Path) -> dict[str, list[str]]:
    files = defaultdict(list)
    for path, split in files_by_split(corpus).items():
        name = str(path.relative_to(corpus)) if corpus.is_dir() else path.name
        files[split or "unsplit"].append(name)
    return dict(files)


def _unless_forgotten(
    entries: Iterable[Entry], forgotten: ForgottenRecords, report: IngestReport
) -> Iterator[Entry]:
    for entry in entries:
        if entry.record in forgotten:
            report.forgotten += 1
        else:
            yield entry


def _measure_all(
    entries: Iterable[Entry], texts: IO[bytes]
) -> tuple[list[IngestedEntry], DateColumn]:
    """The entries without their records, which go to `texts`, one on each line."""
    measured, dates = [], DateColumn()
    for entry in entries:
        ingested = _measure(entry)
        texts.write(json.dumps(ingested.record, ensure_ascii=False).encode() + b"\n")
        measured.append(replace(ingested, record=None))
        dates.add(entry)
    return measured, dates


def _date_warnings(dates: CorpusDates, dataset: Dataset) -> Iterator[str]:
    """An ambiguous date stops the stage only if the user asked for dates."""
    if dates.ambiguous and (dataset.split == "date" or dataset.date_column):
        raise GistmillError(dates.ambiguous)
    if dates.unreadable and dataset.split == "date" and not any(dates.dates):
        raise GistmillError(dates.unreadable)
    for cause in filter(None, (dates.ambiguous, dates.unreadable)):
        yield f"Some dates are not used. {cause}"


def _measure(entry: Entry) -> IngestedEntry:
    if (record := entry.record) is None:
        return IngestedEntry(entry.id, entry.origin, entry.error)
    texts = [*map(plain_text, record.documents)]
    if not any(map(has_words, texts)):
        return IngestedEntry(entry.id, entry.origin, entry.error, text_tokens=0)
    detected, key = detect_language(texts), record.text_key
    language = record.language or detected
    record = replace(record, language=language)
    try:
        tokens = _tokens(record, texts)
    except GistmillError as error:
        return IngestedEntry(entry.id, entry.origin, f"{entry.origin}: {error}")
    references = [tokenize(reference) for reference in record.references]
    return IngestedEntry(
        id=entry.id,
        origin=entry.origin,
        error=entry.error,
        split=entry.split,
        text_key=key,
        query=" ".join(tokenize(record.query or "")),
        language=record.language,
        detected=detected,
        text_tokens=len(tokens),
        references=len(references),
        reference_tokens=min(map(len, references), default=0),
        overlap=token_overlap(get_language(language), tokens, references),
        reference_key=digest(record.references),
        label_origin=record.provenance.origin if record.provenance else None,
        label_time=record.provenance.time if record.provenance else None,
        suggested=record.provenance.suggested if record.provenance else None,
        record=record.to_json(),
    )


def _tokens(record: Record, texts: list[str]) -> list[str]:
    """The tokens of its plain `texts`. It raises if no method could split them into sentences.

    Splitting is slow, so it is tried only on a text that is short enough to have no sentence, or
    long enough to have too many.
    """
    if sum(map(len, texts)) < _SHORT_TEXT or sum(map(len, record.documents)) >= MAX_SENTENCES:
        Source(record)
    return [token for text in texts for token in tokenize(visible(text))]
