"""The part of `ingest` that looks at one row alone, and so can run on several cores."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from gistmill.corpus import Entry
from gistmill.corpus.chunks import chunks
from gistmill.errors import GistmillError
from gistmill.hashing import digest
from gistmill.record import Record
from gistmill.source import Source
from gistmill.stories.sketch import RecordSketch, sketches_of_tokens
from gistmill.text.languages import detect_language, get_language
from gistmill.text.limits import MAX_SENTENCES
from gistmill.text.markup import plain_text
from gistmill.text.words import has_words, tokenize, visible
from gistmill_flows.data.entries import IngestedEntry
from gistmill_flows.data.overlap import token_overlap
from gistmill_flows.runtime.process_pool import parallel_map

_SHORT_TEXT = 1000  # characters
_ONE_PROCESS_FOR = 3.0  # seconds; work that ends sooner isn't worth starting processes for
_MOST_WORKERS = 4  # more would wait for the process that reads the corpus


class Measured(NamedTuple):
    entry: IngestedEntry  # without its record
    record_json: bytes = b""  # empty if the row is unreadable or has no words
    sketch: RecordSketch | None = None  # only a record with references joins a story


def measure_all(entries: Iterable[Entry]) -> Iterator[Measured]:
    """Each entry's facts, in order."""
    measured = parallel_map(
        _measure_chunk, chunks(entries), lambda seconds: seconds >= _ONE_PROCESS_FOR, _MOST_WORKERS
    )
    return chain.from_iterable(measured)


def _measure_chunk(entries: list[Entry]) -> list[Measured]:
    return [*map(_measure, entries)]


def _measure(entry: Entry) -> Measured:
    if (record := entry.record) is None:
        return Measured(IngestedEntry(entry.id, entry.origin, entry.error))
    texts = [*map(plain_text, record.documents)]
    if not any(map(has_words, texts)):
        return Measured(IngestedEntry(entry.id, entry.origin, entry.error, text_tokens=0))
    detected, key = detect_language(texts), record.text_key
    language = record.language or detected
    record = replace(record, language=language)
    try:
        _require_splittable(record, texts)
    except GistmillError as error:
        return Measured(IngestedEntry(entry.id, entry.origin, f"{entry.origin}: {error}"))
    documents = [tokenize(visible(text)) for text in texts]
    tokens = [*chain.from_iterable(documents)]
    references = [tokenize(reference) for reference in record.references]
    ingested = IngestedEntry(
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
    )
    record_json = json.dumps(record.to_json(), ensure_ascii=False).encode()
    if not references:
        return Measured(ingested, record_json)
    sketch = RecordSketch(record.story or key, sketches_of_tokens(documents))
    return Measured(ingested, record_json, sketch)


def _require_splittable(record: Record, texts: list[str]) -> None:
    """Raises if no method could split the record, whose plain text is `texts`, into sentences.

    Splitting is slow, so it is tried only on a text that is short enough to have no sentence, or
    long enough to have too many.
    """
    if sum(map(len, texts)) < _SHORT_TEXT or sum(map(len, record.documents)) >= MAX_SENTENCES:
        Source(record)
