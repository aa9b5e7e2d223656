"""Searches for the set of sentences with the highest expected F1: shortlist, grow, choose."""

from collections.abc import Iterator
from operator import attrgetter

import numpy as np

from gistmill.length import Length
from gistmill.methods.gist.beam import BeamSearch, Draft
from gistmill.methods.gist.editor import Editor
from gistmill.methods.gist.search_input import SearchInput
from gistmill.methods.gist.shortlist import Shortlist
from gistmill.parameters import Params
from gistmill.source import Source

_FEWEST_CANDIDATES = 32
_MOST_CANDIDATES = 500
_CANDIDATES_PER_PICK = 5
_FACTS_PER_PICK = 2  # candidates that repeat no earlier one
_NOTHING = Draft(frozenset(), overlap=-1.0, f1=-1.0)


def search(
    source: Source, analysis: SearchInput, params: Params, length: Length | None, editor: Editor
) -> list[int]:
    """The indices of the best summary's sentences. There are none if no good sentence fits.

    `analysis` is that of `source`, and `params` are `Gist`'s. With no `length`, the summary
    stops where its expected F1 peaks.
    """
    picks = likely_count(source, analysis, params, length)
    shortlist = _shortlist(analysis, picks, editor.leads, params["bigram_weight"])
    rounds = BeamSearch(analysis, shortlist, params, editor).rounds(while_f1_rises=length is None)
    if length is None:
        best = max((leader for leader, *_ in rounds), key=attrgetter("f1"), default=_NOTHING)
    elif length.unit == "sentences":
        best = _with_count(rounds, int(length.value))
    else:
        best = _with_most_overlap(rounds)
    return shortlist.indices[sorted(best.candidates)].tolist()


def likely_count(
    source: Source, analysis: SearchInput, params: Params, length: Length | None
) -> int:
    """About how many sentences the summary will have. The arguments are those of `search`."""
    if length is None:
        tokens = params["reference_scale"] * analysis.forecast.reference_tokens
        share = tokens / analysis.token_counts.sum()
    elif length.unit == "sentences":
        share = length.value / len(source)
    else:
        share = source.budget(length) / source.words
    return max(round(min(share, 1) * len(source)), 1)


def _shortlist(
    analysis: SearchInput, picks: int, leads: list[int], bigram_weight: float
) -> Shortlist:
    """Grows until it has enough different facts: many reports of one story repeat the best few."""
    count = max(_CANDIDATES_PER_PICK * picks, _FEWEST_CANDIDATES)
    while True:
        shortlist = Shortlist(analysis, count, leads, bigram_weight)
        if count >= min(len(analysis.scores), _MOST_CANDIDATES):
            return shortlist
        first_to_say_it = shortlist.repeats.argmax(axis=0)
        if np.count_nonzero(first_to_say_it == np.arange(len(shortlist))) > _FACTS_PER_PICK * picks:
            return shortlist
        count *= 2


def _with_count(rounds: Iterator[list[Draft]], count: int) -> Draft:
    """The best draft of `count` sentences, or of as many as can be picked."""
    best = _NOTHING
    for best, *_ in rounds:
        if len(best.candidates) == count:
            break
    return best


def _with_most_overlap(rounds: Iterator[list[Draft]]) -> Draft:
    """The draft of any round with the highest expected overlap. All fit the budget."""
    drafts = (draft for drafts in rounds for draft in drafts)
    return max(drafts, key=lambda draft: draft.overlap, default=_NOTHING)
