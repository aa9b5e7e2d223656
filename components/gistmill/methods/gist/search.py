"""Beam search for the set of sentences with the highest expected F1."""

from collections.abc import Iterator
from dataclasses import dataclass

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


@dataclass(frozen=True)
class _Draft:
    indices: list[int]
    overlap: float
    f1: float


def likely_count(source: Source, outlook: Outlook, params: Params, length: Length | None) -> int:
    """About how many sentences the summary will have."""
    if length is None:
        share = params["reference_scale"] * outlook.forecast.size / outlook.sizes.sum()
    elif length.unit == "sentences":
        share = length.value / len(source)
    else:
        share = length.in_words(source.words) / source.words
    return max(round(min(share, 1) * len(source)), 1)


def search(source: Source, outlook: Outlook, params: Params, length: Length | None) -> list[int]:
    """The best summary of that length, or of any. It is empty if no sentence fits."""
    shortlist = _shortlist(outlook, likely_count(source, outlook, params, length), params)
    budget = length.in_words(source.words) if length else np.inf
    best = _Draft([], -1.0, -1.0)
    for drafts in _beams(source, outlook, shortlist, params, budget):
        if length is None:
            if drafts[0].f1 <= best.f1:
                break
            best = drafts[0]
        elif length.unit == "sentences":
            best = drafts[0]
            if len(best.indices) == length.value:
                break
        else:
            best = max(best, *drafts, key=lambda draft: draft.overlap)
    return best.indices


def _shortlist(outlook: Outlook, places: int, params: Params) -> Shortlist:
    """Grows until it has enough different facts: many reports of one story repeat the best few."""
    count = max(_CANDIDATES_A_PLACE * places, _FEWEST_CANDIDATES)
    while True:
        shortlist = Shortlist(outlook, count, params["bigram_weight"])
        facts = (~np.triu(shortlist.repeats, 1).any(axis=0)).sum()
        if facts > 2 * places or count >= min(len(outlook.scores), _MOST_CANDIDATES):
            return shortlist
        count *= 2


def _beams(
    source: Source, outlook: Outlook, shortlist: Shortlist, params: Params, budget: float
) -> Iterator[list[_Draft]]:
    """The best few summaries of one sentence, then of two, and so on; the best of each first."""
    indices = shortlist.indices
    sizes, soundness = outlook.sizes[indices] + _TOLL, outlook.soundness[indices]
    words = np.array([source.sentences[index].words for index in indices])
    focus = outlook.forecast.focus[indices]
    reference = params["reference_scale"] * outlook.forecast.size
    bonus = params["merit_weight"] * outlook.forecast.merit[indices] * (sizes + reference)
    leans, follows = outlook.leans_back[indices], np.diff(indices, prepend=-2) == 1
    before = np.arange(len(indices)) - 1
    repeats = shortlist.repeats if params["readable"] else np.eye(len(indices), dtype=bool)

    picked, held = np.zeros((1, len(indices)), bool), np.zeros_like(shortlist.counts[:1])
    overlap, best_rate = np.zeros(1), 0.0
    while True:
        sound = soundness * np.where(leans & ~(follows & picked[:, before]), _ORPHAN, 1.0)
        gains = (shortlist.gains(held) + bonus) * sound * focus
        totals, best_rate = overlap[:, None] + gains, best_rate or (gains / sizes).max()
        f1 = totals / ((picked @ sizes)[:, None] + sizes + reference)
        f1[(picked @ repeats) | ((picked @ words)[:, None] + words > budget)] = -1
        # A flawed sentence may earn its place, but it never fills spare room.
        f1[gains / sizes < (1 - sound) * best_rate] = -1
        if not (moves := _best_moves(f1, picked)):
            return
        parents, added = np.array(moves).T
        picked, overlap = picked[parents], totals[parents, added]
        picked[np.arange(len(moves)), added] = True
        held = held[parents] + shortlist.counts[added]
        scored = zip(picked, overlap, f1[parents, added], strict=True)
        yield [_Draft(indices[chosen].tolist(), *scores) for chosen, *scores in scored]


def _best_moves(f1: np.ndarray, picked: np.ndarray) -> list[tuple[int, int]]:
    """The best pairs of a summary and a sentence to add, no two of which make the same set."""
    sets = [frozenset(np.flatnonzero(chosen).tolist()) for chosen in picked]
    moves: dict[frozenset[int], tuple[int, int]] = {}
    for place in np.argsort(-f1, axis=None, kind="stable").tolist():
        parent, added = divmod(place, f1.shape[1])
        if len(moves) == _BEAM or f1[parent, added] < 0:
            break
        moves.setdefault(sets[parent] | {added}, (parent, added))
    return list(moves.values())
