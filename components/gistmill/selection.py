"""The one selector: budget, ties, duplicates, filling up and reading order."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from gistmill.length import DEFAULT_LENGTH, Length
from gistmill.source import Source

_PATIENCE = 5  # sentences in a row that overrun a ceiling before the summary counts as full


@dataclass(frozen=True)
class Offer:
    """A method's sentences in order of preference. It serves one selection."""

    scores: np.ndarray  # one for each sentence
    order: Iterable[int] | None = None  # may be lazy and may leave some out; by default, by score
    stop: int | None = None  # how many the method would take, used when no length is set
    taken: Callable[[int], None] | None = None  # hears of each pick, for an order that adapts


@dataclass(frozen=True)
class Selection:
    indices: tuple[int, ...]  # in reading order
    cut_to: int | None = None  # the words to keep, when not even one sentence fits


def select(source: Source, offer: Offer, length: Length | None) -> Selection:
    length = length or (Length("sentences", offer.stop) if offer.stop else DEFAULT_LENGTH)
    budget = source.budget(length)
    picked: dict[tuple[str, ...], int] = {}
    best, used, misses = None, 0, 0

    def candidates() -> Iterator[int]:
        if offer.order is not None:
            yield from offer.order
        if offer.order is None or length.unit == "sentences" or not picked:
            yield from by_score(offer.scores)

    for index in candidates():
        sentence = source.sentences[index]
        best = index if best is None else best
        if sentence.tokens in picked:
            continue
        words = source.word_counts.item(index) if budget < np.inf else 0
        if length.unit == "about":
            if picked and used + words / 2 > budget:
                break
        elif used + words > budget:
            misses += 1
            if picked and misses >= _PATIENCE:
                break
            continue
        picked[sentence.tokens] = int(index)
        used, misses = used + words, 0
        if used >= budget or (length.unit == "sentences" and len(picked) == length.value):
            break
        if offer.taken:
            offer.taken(index)

    if picked:
        return Selection(tuple(sorted(picked.values())))
    assert best is not None
    return Selection((int(best),), cut_to=int(budget) if length.unit == "words" else None)


def by_score(scores: np.ndarray) -> list[int]:
    """Indices from the highest score down. A tie goes to the earlier sentence."""
    return np.argsort(-scores, kind="stable").tolist()
