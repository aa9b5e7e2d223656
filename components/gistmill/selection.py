"""The one selector: budget, ties, duplicates, filling up and reading order."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from gistmill.editing.budget import Budget
from gistmill.editing.slices import Slice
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
        trims: By its index, the part to take of any sentence that isn't taken whole.
    """

    scores: np.ndarray
    order: Iterable[int] | None = None
    stop: int | None = None
    taken: Callable[[int], None] | None = None
    trims: Mapping[int, Slice] = field(default_factory=dict)


Selection = tuple[Slice, ...]  # the picked sentences, in reading order


def select(source: Source, offer: Offer, length: Length | None) -> Selection:
    """Picks offered sentences until the length is reached. There is always at least one.

    Args:
        source: The text.
        offer: A method's order of its sentences.
        length: If None, the offer's `stop`, or else three sentences.
    """
    is_exact = length is not None and length.unit == "sentences"
    length = length or (Length("sentences", offer.stop) if offer.stop else DEFAULT_LENGTH)
    budget = budget_of(source, length)
    picked: dict[tuple[str, ...], Slice] = {}  # by tokens, so that no duplicate is picked
    best, used, misses = None, 0, 0

    def candidates() -> Iterator[int]:
        if offer.order is not None:
            yield from map(int, offer.order)
        # What the order left out serves to fill a count, or if none of the order fitted.
        if offer.order is None or length.unit == "sentences" or not picked:
            yield from by_score(offer.scores)
        if is_exact:  # only a count that the caller set is filled up with furniture
            yield from range(len(source), len(source) + len(source.furniture))

    for index in candidates():
        sentence, part = source.sentence(index), offer.trims.get(index) or Slice(index)
        best = best or part
        if sentence.tokens in picked:
            continue
        size = budget.size(sentence, part) if budget.limit < np.inf else 0
        if length.unit == "about":
            if picked and used + size / 2 > budget.limit:
                break
        elif used + size > budget.limit:
            misses += 1
            if picked and misses >= _MAX_MISSES:
                break
            continue
        picked[sentence.tokens] = part
        used, misses = used + size, 0
        if used >= budget.limit or (length.unit == "sentences" and len(picked) == length.value):
            break
        if offer.taken and index < len(source):
            offer.taken(index)

    if picked:
        return tuple(sorted(picked.values(), key=lambda part: _reading_order(source, part)))
    assert best is not None  # no sentence fits, so the best one is cut, or overruns a ratio
    return (budget.cut(source.sentence(best.sentence), best) if length.is_strict else best,)


def budget_of(source: Source, length: Length | None) -> Budget:
    """The words or characters that `length` allows. A count of sentences sets no limit."""
    if length and length.unit == "chars":
        # A size includes the space after its sentence, and the last one has none.
        return Budget(length.value + source.language.spaced, in_characters=True)
    return Budget(source.budget(length))


def by_score(scores: np.ndarray) -> list[int]:
    """Indices from the highest score down. A tie goes to the earlier sentence."""
    return np.argsort(-scores, kind="stable").tolist()


def _reading_order(source: Source, part: Slice) -> tuple[int, int]:
    sentence = source.sentence(part.sentence)
    return sentence.document, sentence.start
