"""How far a batch has moved from a model's training data."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from gistmill.corpus import Entry
from gistmill_flows.data.profile import (
    SAMPLE_RECORDS,
    Excerpt,
    Profile,
    language_shares,
    median_length,
    unseen_share,
)
from gistmill_flows.workspace.settings import Drift

_FEWEST_RECORDS = 20


@dataclass(frozen=True)
class DriftResult:
    languages: float  # the share of records that would have to change language to match
    length: float  # the factor by which the median length grew or shrank
    unseen: float  # the rise in the share of words that training didn't see
    fired: list[str]  # the names of the measures that are past their limits


class BatchSample:
    """A uniform sample of a stream of any length, by reservoir sampling."""

    def __init__(self) -> None:
        self.excerpts: list[Excerpt] = []

    def sampling(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Yields every entry, and takes the sample on the way."""
        self.excerpts, seen, rng = [], 0, random.Random(0)
        for entry in entries:
            if entry.record and any(entry.record.documents):
                seen += 1
                if seen <= SAMPLE_RECORDS:
                    self.excerpts.append(Excerpt.of(entry.record))
                elif (slot := rng.randrange(seen)) < SAMPLE_RECORDS:
                    self.excerpts[slot] = Excerpt.of(entry.record)
            yield entry


def measure_drift(profile: Profile, batch: Sequence[Excerpt], limits: Drift) -> DriftResult | None:
    """None for a batch that is too small to tell."""
    if len(batch) < _FEWEST_RECORDS:
        return None
    shares, ratio = language_shares(batch), median_length(batch) / profile.characters
    measures = {
        "languages": sum(max(s - profile.languages.get(code, 0), 0) for code, s in shares.items()),
        "length": max(ratio, 1 / ratio),
        "unseen": unseen_share(batch, set(profile.vocabulary)) - profile.unseen,
    }
    fired = [name for name, value in measures.items() if value > getattr(limits, name)]
    return DriftResult(**{name: round(value, 4) for name, value in measures.items()}, fired=fired)
