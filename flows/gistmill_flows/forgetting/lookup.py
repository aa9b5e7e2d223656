"""Finds the records that ids stand for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from gistmill.corpus.fields import content_id
from gistmill.errors import GistmillError
from gistmill.record import Record
from gistmill.stories.fingerprints import Fingerprints
from gistmill.stories.grouping import find_stories
from gistmill.stories.sketch import Sketch
from gistmill_flows.data.forgotten.notes import ForgottenRecords, Tombstone
from gistmill_flows.forgetting.record_cache import RecordCache
from gistmill_flows.forgetting.reports import Page, heading_hash, quoted_keys

_OPENING = 60  # characters that tell two texts apart in a message


def tombstone_for(
    ids: Sequence[str],
    records: Sequence[Record],
    cache: RecordCache,
    pages: list[Page],
    earlier: ForgottenRecords,
) -> Tombstone:
    """For the records with these ids. Its keys lack those of their near copies.

    An id may also be a `text_key`, to choose among texts that have had the same id.
    """
    found: dict[str, dict[str, Record]] = defaultdict(dict)
    for record in records:
        text_key = cache.hashed(record.documents).key
        for key in {record.id, text_key}.intersection(ids):
            found[key][text_key] = record
    asked_before = earlier.ids
    named, keys = [], set()
    for record_id in ids:
        own = [record for record in found[record_id].values() if record not in earlier]
        stories = {m.story: record for m, record in zip(find_stories(own), own, strict=True)}
        if len(stories) + (record_id in asked_before) > 1:
            raise _ambiguous(record_id, [*stories.values()])
        quoted = set() if found[record_id] else quoted_keys(pages, record_id)
        if not (found[record_id] or quoted or record_id in asked_before):
            raise GistmillError(
                f"No record that gistmill stored has the id {record_id!r}, so nothing was changed. "
                "A text that was only scored is not stored."
            )
        named += own
        keys |= {*found[record_id], *quoted}
    fingerprints = Fingerprints.of([*_sketches(named, cache)], _sketches(records, cache))
    return Tombstone([*ids], sorted(keys), [], [], fingerprints.to_json())


def _sketches(records: Iterable[Record], cache: RecordCache) -> Iterator[Sketch]:
    """Those of each different text."""
    for documents in dict.fromkeys(record.documents for record in records):
        yield from cache.hashed(documents).sketches


def with_copies(tombstone: Tombstone, copies: Sequence[Record]) -> Tombstone:
    """It also has the keys of these, so that they are known once their text is gone."""
    return replace(
        tombstone,
        text_keys=sorted({*tombstone.text_keys, *(record.text_key for record in copies)}),
        content_ids=sorted({*map(content_id, copies)}),
        headings=sorted({heading_hash(record.title or record.id) for record in copies}),
    )


def _ambiguous(record_id: str, records: list[Record]) -> GistmillError:
    openings = (" ".join((r.title or r.documents[0]).split())[:_OPENING] for r in records)
    lines = [f"\n  {r.text_key}  {text}" for r, text in zip(records, openings, strict=True)]
    return GistmillError(
        f"Different texts have had the id {record_id!r}, so nothing was changed. Give --id the key "
        f"of each that you mean:{''.join(lines)}"
    )
