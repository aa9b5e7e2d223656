"""The first stage: reads a corpus, and gives each record a story, a split and facts to check."""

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
from gistmill.stories.grouping import Membership, stories_of_sketches
from gistmill_flows.data.entries import IngestedEntry
from gistmill_flows.data.forgotten.notes import ForgottenRecords
from gistmill_flows.data.ingest_report import IngestReport
from gistmill_flows.data.known_stories import KnownStories
from gistmill_flows.data.labels.merging import with_labels
from gistmill_flows.data.labels.store import LabelStore
from gistmill_flows.data.measuring import measure_all
from gistmill_flows.data.split_assignment import SplitAssigner
from gistmill_flows.runtime.errors import TransientError
from gistmill_flows.workspace.files import replacing
from gistmill_flows.workspace.settings import Dataset, Settings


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
    stats_before, files = stat_hash(corpus), _file_names(corpus)
    by_date, min_test = dataset.split == "date", settings.gate.min_texts
    if by_date and (named := files.get("test") or files.get("validation")):
        raise GistmillError(
            f"The name of {named[0]} gives its records a split, and so would --split date. Rename "
            "it, or give --split hash."
        )
    report = IngestReport(fingerprint(corpus), files, min_test, labels=labels.fingerprint())
    options, date_column = dataset.read_options, DateColumn()
    with replacing(out) as draft, TemporaryFile(dir=draft.parent) as texts:
        try:
            read = report.noting_columns(read_corpus(corpus, options), options)
            kept = _unless_forgotten(
                with_labels(read, labels.read()), labels.notes.records(), report
            )
            entries, memberships = _measure_and_group(_noting_dates(kept, date_column), texts)
        finally:  # a file that is half written may also fail to be read
            if stat_hash(corpus) != stats_before:
                raise TransientError(f"{corpus} changed while it was being read")
        report.require_named_columns(options)
        dates = date_column.read(dataset.date_order)
        report.warnings += _date_warnings(dates, dataset)
        dated = {row: replace(entries[row], date=dates.dates[row]) for row in memberships}
        assigner = SplitAssigner(settings.split, min_test, by_date, files, known)
        assigned = assigner.assign(dated, memberships)
        texts.seek(0)
        with draft.open("wb") as file:
            for row, text in enumerate(texts):
                file.write(assigned.get(row, entries[row]).to_line(text.rstrip()))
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


def _noting_dates(entries: Iterable[Entry], dates: DateColumn) -> Iterator[Entry]:
    for entry in entries:
        dates.add(entry)
        yield entry


def _measure_and_group(
    rows: Iterable[Entry], texts: IO[bytes]
) -> tuple[list[IngestedEntry], dict[int, Membership]]:
    """Each row's entry, and by row, the story of each record that has references.

    The records go to `texts`, one on each line.
    """
    entries, sketches = [], {}
    for row, measured in enumerate(measure_all(rows)):
        entries.append(measured.entry)
        texts.write(measured.record_json + b"\n")
        if measured.sketch:
            sketches[row] = measured.sketch
    return entries, dict(zip(sketches, stories_of_sketches(sketches.values()), strict=True))


def _date_warnings(dates: CorpusDates, dataset: Dataset) -> Iterator[str]:
    """An ambiguous date stops the stage only if the user asked for dates."""
    if dates.ambiguous and (dataset.split == "date" or dataset.date_column):
        raise GistmillError(dates.ambiguous)
    if dates.unreadable and dataset.split == "date" and not any(dates.dates):
        raise GistmillError(dates.unreadable)
    for cause in filter(None, (dates.ambiguous, dates.unreadable)):
        yield f"Some dates are not used. {cause}"
