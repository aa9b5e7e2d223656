"""Chooses the records that are worth a label: one of each story, in a varied order."""

import heapq
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from gistmill.corpus import Entry
from gistmill.corpus.fields import content_id
from gistmill.errors import GistmillError
from gistmill.record import Record
from gistmill.source import Source
from gistmill.stories.grouping import find_stories
from gistmill_flows.labelling.variety import varied_order

log = logging.getLogger("gistmill")

SAMPLE_SIZE = 2000  # records to choose among

_OPENING = 30  # sentences that tell what a text is about


@dataclass(frozen=True)
class Candidate:
    key: str  # the record's `content_id`
    record: Record
    file_split: str | None  # the split that its file's name gives


def find_candidates(
    entries: Iterable[Entry], labelled: Sequence[Record], size: int = SAMPLE_SIZE
) -> list[Candidate]:
    """From a sample of the corpus, the records of stories that have none of the `labelled`.

    Those with no summary in the corpus come first. The same input gives the same order.
    """
    taken = {*map(content_id, labelled)}
    readable = (each for each in _readable(entries) if each.key not in taken)
    # A record's key is a hash, so the lowest are a random sample.
    sample = heapq.nsmallest(size, readable, key=lambda c: (bool(c.record.references), c.key))
    usable = dict(filter(None, map(_with_terms, sample)))
    # A story that the corpus has a summary of must be known by that record.
    ordered = sorted(usable, key=lambda candidate: not candidate.record.references)
    distinct = _one_of_each_story(ordered, labelled)
    terms = [usable[candidate] for candidate in distinct]
    kinds = [(candidate.record.language, candidate.record.topic) for candidate in distinct]
    varied = [distinct[index] for index in varied_order(terms, kinds)]
    return sorted(varied, key=lambda candidate: bool(candidate.record.references))


def _readable(entries: Iterable[Entry]) -> Iterator[Candidate]:
    counts: Counter[bool] = Counter()
    first_error, seen = None, set()
    for entry in entries:
        counts[entry.record is not None] += 1
        first_error = first_error or entry.error
        if not (record := entry.record):
            continue
        # Repeats have one key, so they could fill a sample.
        if (identity := (content_id(record), bool(record.references))) not in seen:
            seen.add(identity)
            yield Candidate(identity[0], record, entry.split)
    if not counts[True]:
        raise GistmillError(f"The corpus has no record to read. {first_error or ''}".strip())
    if counts[False]:
        log.warning("Left out %d unreadable records, such as %s", counts[False], first_error)


def _with_terms(candidate: Candidate) -> tuple[Candidate, list[str]] | None:
    """None for a text with no sentences to choose between."""
    try:
        source = Source(candidate.record)
    except GistmillError:
        return None
    language, sentences = source.language, source.sentences
    terms = [term for each in sentences[:_OPENING] for term in language.terms(each.tokens)]
    record = replace(candidate.record, language=language.code)
    return (replace(candidate, record=record), terms) if len(sentences) > 1 else None


def _one_of_each_story(candidates: list[Candidate], labelled: Sequence[Record]) -> list[Candidate]:
    """Each query on a text has a summary of its own, so each counts."""
    records = [*chain(labelled, (candidate.record for candidate in candidates))]
    first: dict[tuple[int, str | None], int] = {}
    for index, membership in enumerate(find_stories(records)):
        first.setdefault((membership.story, records[index].query), index - len(labelled))
    return [candidates[index] for index in first.values() if index >= 0]
