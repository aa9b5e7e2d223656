"""Beam search for the set of sentences with the highest expected F1."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gistmill.length import Length
from gistmill.methods.gist.shortlist import Outlook, Shortlist
from gistmill.parameters import Params
from gistmill.source import Source

_BEAM = 4
_FEWEST_CANDIDATES = 32
_MOST_CANDIDATES = 500
_CANDIDATES_A_PLACE = 5
_TOLL = 3  # tokens added to each sentence's size, so that scraps don't pad a summary
_ORPHAN = 0.5  # what is left of a sentence's worth without the one that it leans on


class _Draft(NamedTuple):
    places: frozenset[int]  # in the shortlist
    overlap: float
    f1: float


def likely_count(source: Source, outlook: Outlook, params: Params, length: Length | None) -> int:
    """About how many sentences the summary will have."""
    if length is None:
        share = params["reference_scale"] * outlook.forecast.size / outlook.sizes.sum()
    elif length.unit == "sentences":
        share = length.value / len(source)
    else:
        share = source.budget(length) / source.words
    return max(round(min(share, 1) * len(source)), 1)


def search(source: Source, outlook: Outlook, params: Params, length: Length | None) -> list[int]:
    """The best summary of that length, or of any. It is empty if no sentence fits."""
    shortlist = _shortlist(outlook, likely_count(source, outlook, params, length), params)
    budget = source.budget(length)
    best = _Draft(frozenset(), -1.0, -1.0)
    for drafts in _beams(source, outlook, shortlist, params, budget):
        if length is None:
            if drafts[0].f1 <= best.f1:
                break
            best = drafts[0]
        elif length.unit == "sentences":
            best = drafts[0]
            if len(best.places) == length.value:
                break
        else:
            best = max(best, *drafts, key=lambda draft: draft.overlap)
    return shortlist.indices[sorted(best.places)].tolist()


def _shortlist(outlook: Outlook, places: int, params: Params) -> Shortlist:
    """Grows until it has enough different facts: many reports of one story repeat the best few."""
    count = max(_CANDIDATES_A_PLACE * places, _FEWEST_CANDIDATES)
    while True:
        shortlist = Shortlist(outlook, count, params["bigram_weight"])
        if count >= min(len(outlook.scores), _MOST_CANDIDATES):
            return shortlist
        earliest = shortlist.repeats.argmax(axis=0)
        if np.count_nonzero(earliest == np.arange(count)) > 2 * places:
            return shortlist
        count *= 2


def _beams(
    source: Source, outlook: Outlook, shortlist: Shortlist, params: Params, budget: float
) -> Iterator[list[_Draft]]:
    """The best few summaries of one sentence, then of two, and so on; the best of each first."""
    indices = shortlist.indices
    sizes, soundness = outlook.sizes[indices] + _TOLL, outlook.soundness[indices]
    focus = outlook.forecast.focus[indices]
    reference = params["reference_scale"] * outlook.forecast.size
    bonus = params["merit_weight"] * outlook.forecast.merit[indices] * (sizes + reference)
    leans, before = outlook.leans_back[indices], np.arange(len(indices)) - 1
    follows = indices[before] == indices - 1
    alone = soundness * np.where(leans, _ORPHAN, 1.0)
    repeats = shortlist.repeats if params["readable"] else np.eye(len(indices), dtype=bool)

    picked, held = np.zeros((1, len(indices)), bool), np.zeros((1, shortlist.counts.shape[1]), int)
    sets, overlap, best_rate = [frozenset[int]()], np.zeros(1), 0.0
    barred, used = picked, np.zeros(1, int)
    while True:
        sound = np.where(follows & picked.take(before, axis=1), soundness, alone)
        gains = (shortlist.gains(held) + bonus) * sound * focus
        totals, rates = overlap[:, None] + gains, gains / sizes
        best_rate = best_rate or rates.max()
        f1 = totals / (used[:, None] + sizes + reference)
        # A flawed sentence may earn its place, but it never fills spare room.
        f1[barred | (rates < (1 - sound) * best_rate)] = -1
        if budget < np.inf:
            words = source.word_counts[indices]
            f1[(picked @ words)[:, None] + words > budget] = -1
        if not (moves := _best_moves(f1, sets)):
            return
        sets, (parents, added) = [*moves], np.array([*moves.values()]).T
        overlap = totals[parents, added]
        yield [*map(_Draft, sets, overlap.tolist(), f1[parents, added].tolist())]
        picked = picked.take(parents, axis=0)
        picked[np.arange(len(moves)), added] = True
        barred = barred.take(parents, axis=0) | repeats.take(added, axis=0)
        used = used[parents] + sizes[added]
        held = held.take(parents, axis=0) + shortlist.counts.take(added, axis=0)


def _best_moves(
    f1: np.ndarray, sets: list[frozenset[int]]
) -> dict[frozenset[int], tuple[int, int]]:
    """The best sets that are one of these and one more sentence, each with those two."""
    moves: dict[frozenset[int], tuple[int, int]] = {}
    for place in (-f1).argsort(axis=None, kind="stable")[: _BEAM * len(sets)].tolist():
        parent, added = divmod(place, f1.shape[1])
        if len(moves) == _BEAM or f1.item(place) < 0:
            break
        moves.setdefault(sets[parent] | {added}, (parent, added))
    return moves
