"""How far a batch has moved from a model's training data."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import Any

from gistmill.corpus import Entry
from gistmill.methods.privacy import FEWEST_STORIES, own_documents
from gistmill.record import Record
from gistmill.text.languages import detect_language
from gistmill.text.markup import plain_text
from gistmill.text.words import tokenize
from gistmill_flows.settings import Drift

_TRAINING_RECORDS = 2000
_BATCH_RECORDS = 300
_FEWEST_RECORDS = 20
_OPENING = 20_000  # characters of a record that are read for its words


@dataclass(frozen=True)
class Glance:
    """All that drift needs of one record."""

    language: str | None
    characters: int
    opening: str

    @classmethod
    def at(cls, record: Record) -> "Glance":
        texts = [*map(plain_text, record.documents)]
        opening = " ".join(text[:_OPENING] for text in texts)[:_OPENING]
        return cls(record.language, sum(map(len, texts)), opening)

    @property
    def words(self) -> list[str]:
        return [token for token in tokenize(self.opening) if token.isalpha()]


def training_profile(train: Sequence[Record], validation: Sequence[Record]) -> dict[str, Any]:
    """Validation shows what share of unseen words is usual. Words of one story alone stay out."""
    sample = train[:_TRAINING_RECORDS]
    glances = [*map(Glance.at, sample)]
    holders: Counter[str] = Counter()
    for record, own in zip(sample, own_documents(sample), strict=True):
        story = Record(tuple(record.documents[number] for number in sorted(own)))
        holders.update(set(Glance.at(story).words))
    known = {word for word, count in holders.items() if count >= FEWEST_STORIES}
    held_out = [Glance.at(record) for record in validation[:_BATCH_RECORDS]]
    return _shape(glances) | {"unseen": _unseen(held_out, known), "vocabulary": sorted(known)}


class BatchSample:
    """An even sample of a stream of any length."""

    def __init__(self) -> None:
        self.glances: list[Glance] = []

    def watch(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        self.glances, seen, choose = [], 0, random.Random(0)
        for entry in entries:
            if entry.record and any(entry.record.documents):
                seen += 1
                if seen <= _BATCH_RECORDS:
                    self.glances.append(Glance.at(entry.record))
                elif (place := choose.randrange(seen)) < _BATCH_RECORDS:
                    self.glances[place] = Glance.at(entry.record)
            yield entry


def measure_drift(
    profile: dict[str, Any], glances: Sequence[Glance], limits: Drift
) -> dict[str, Any] | None:
    """Three measures, and which are past their limits. None for a batch too small to tell."""
    if len(glances) < _FEWEST_RECORDS:
        return None
    now = _shape(glances)
    then_share, now_share = profile["languages"], now["languages"]
    ratio = now["characters"] / profile["characters"]
    measures = {
        "languages": sum(max(share - then_share.get(c, 0), 0) for c, share in now_share.items()),
        "length": max(ratio, 1 / ratio),
        "unseen": _unseen(glances, set(profile["vocabulary"])) - profile["unseen"],
    }
    fired = [name for name, value in measures.items() if value > getattr(limits, name)]
    return {**{name: round(value, 4) for name, value in measures.items()}, "fired": fired}


def _shape(glances: Sequence[Glance]) -> dict[str, Any]:
    counts = Counter(glance.language or detect_language([glance.opening]) for glance in glances)
    return {
        "languages": {code: count / len(glances) for code, count in counts.items()},
        "characters": median(glance.characters for glance in glances),
    }


def _unseen(glances: Sequence[Glance], known: set[str]) -> float:
    texts = [words for glance in glances if (words := glance.words)]
    return fmean([sum(word not in known for word in words) / len(words) for words in texts] or [0])
