"""The one selector: budget, ties, duplicates, filling up and reading order."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from gistmill.length import DEFAULT_LENGTH, Length
from gistmill.source import Source

_MAX_MISSES = 5  # sentences in a row that overrun a ceiling before the summary counts as full


@dataclass(frozen=True)
class Offer:
    """A method's sentences in order of preference. It serves one selection.

    Args:
        scores: One for each sentence. They are reported, and fill an exact count that `order`
            leaves short.
        order: The sentences' indices, best first. It may be lazy, and may leave some out. By
            default it follows the scores.
        stop: How many sentences the method would take, for when no length is set.
        taken: Called with each picked sentence's index, so that a lazy `order` can adapt.
    """

    scores: np.ndarray
    order: Iterable[int] | None = None
    stop: int | None = None
    taken: Callable[[int], None] | None = None


@dataclass(frozen=True)
class Selection:
    """The picked sentences."""

    indices: tuple[int, ...]  # in reading order
    cut_to: int | None = None  # the words to keep, when not even one sentence fits


def select(source: Source, offer: Offer, length: Length | None) -> Selection:
    """Picks offered sentences until the length is reached. There is always at least one.

    Args:
        source: The text.
        offer: A method's order of its sentences.
        length: If None, the offer's `stop`, or else three sentences.
    """
    length = length or (Length("sentences", offer.stop) if offer.stop else DEFAULT_LENGTH)
    budget = source.budget(length)
    picked: dict[tuple[str, ...], int] = {}
    best, used_words, misses = None, 0, 0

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
            if picked and used_words + words / 2 > budget:
                break
        elif used_words + words > budget:
            misses += 1
            if picked and misses >= _MAX_MISSES:
                break
            continue
        picked[sentence.tokens] = int(index)
        used_words, misses = used_words + words, 0
        if used_words >= budget or (length.unit == "sentences" and len(picked) == length.value):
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
