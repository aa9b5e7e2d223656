"""Adds a name's labels to its corpus, as further rows. Screening then keeps one for each text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from gistmill.corpus import Entry
from gistmill.corpus.fields import content_id
from gistmill.record import Record
from gistmill_flows.data.labels.store import provenance_of


def with_labels(entries: Iterable[Entry], labels: Sequence[Record]) -> Iterator[Entry]:
    """The corpus's rows, then their labels, and then the labels of other texts.

    A row with no summary gives way to its labels. `labels` are in order of time.
    """
    if not labels:
        yield from entries
        return
    by_key, matched = _contenders(labels), []
    key_of_id: dict[str, str] = {}

    def as_rows(entry: Entry, record: Record, key: str) -> Iterator[Entry]:
        # Another text may have the same id, as when two files both number their rows.
        own_id = record.id if key_of_id.setdefault(record.id, key) == key else key
        for label in by_key[key]:
            provenance = provenance_of(label)
            labelled = replace(record, references=label.references, provenance=provenance)
            yield replace(
                entry,
                id=own_id,
                origin=f"{entry.origin}, labelled by {provenance.author}",
                split=None if provenance.suggested else entry.split,
                record=replace(labelled, id=own_id, extracts=()),
            )

    for entry in entries:
        if (record := entry.record) is None:
            yield entry
            continue
        key = content_id(record)
        if record.references:
            key_of_id[record.id] = key
        if record.references or key not in by_key:
            yield entry
        if key in by_key:
            matched.append((entry, record, key))
    for entry, record, key in matched:
        yield from as_rows(entry, record, key)
    in_corpus = {key for *_, key in matched}
    for key, (*_, label) in by_key.items():
        if key not in in_corpus:
            yield from as_rows(Entry(label.id, "outside the corpus", None), label, key)


def _contenders(labels: Sequence[Record]) -> dict[str, list[Record]]:
    """For each text, its latest label of each kind: a teacher's, a fresh one and a correction."""
    latest: dict[str, dict[tuple[str, bool], Record]] = defaultdict(dict)
    for label in labels:
        provenance = provenance_of(label)
        latest[content_id(label)][provenance.origin, provenance.suggested] = label
    return {key: [*kinds.values()] for key, kinds in latest.items()}
