"""Counts stories, so that a model keeps no term that only one of them has.

A story is a record with all of its documents. A document that several records have, as with
several queries on one text, counts for the first of them alone.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from gistmill.methods.lazy_sources import records_of
from gistmill.record import Record
from gistmill.source import Source

MIN_STORIES = 2  # that must have a term before a model may keep it


def own_documents(records: Iterable[Record]) -> list[set[int]]:
    """For each record, the indices of its documents that no earlier record has."""
    seen: set[str] = set()
    own = []
    for record in records:
        keys = [Record((text,)).text_key for text in record.documents]
        own.append({number for number, key in enumerate(keys) if key not in seen})
        seen.update(keys)
    return own


def shared_terms(sources: Sequence[Source]) -> set[str]:
    """The terms that a model trained on `sources` may keep: those of two stories or more."""
    stories: Counter[str] = Counter()
    for source, own in zip(sources, own_documents(records_of(sources)), strict=True):
        sentences = (sentence for sentence in source.sentences if sentence.document in own)
        stories.update({term for s in sentences for term in source.language.terms(s.tokens)})
    return {term for term, count in stories.items() if count >= MIN_STORIES}
