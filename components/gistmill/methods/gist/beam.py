"""Beam search: keeps the best few summaries, and grows them by a sentence in each round."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gistmill.methods.gist.readability import WITHOUT_PREVIOUS
from gistmill.methods.gist.search_input import SearchInput
from gistmill.methods.gist.shortlist import Shortlist
from gistmill.parameters import Params
from gistmill.source import Source

_BEAM_WIDTH = 4
_SENTENCE_COST = 3  # tokens added to each sentence's length, so that scraps don't pad a summary
_RULED_OUT = -1  # in place of an F1


class Draft(NamedTuple):
    """A summary so far, with its expected overlap and F1."""

    candidates: frozenset[int]  # its sentences, by their numbers in the shortlist
    overlap: float
    f1: float


class _Beam(NamedTuple):
    """The drafts of one round, as arrays."""

    overlap: np.ndarray  # drafts
    tokens: np.ndarray  # drafts
    picked: np.ndarray  # drafts × candidates
    repeated: np.ndarray  # drafts × candidates: it is picked, or repeats one that is
    gram_counts: np.ndarray  # drafts × recurring grams


class BeamSearch:
    """Searches the `shortlist` of `record`, which is the analysis of `source`.

    `params` are `Gist`'s, and `budget` is the most words that a summary may have.
    """

    def __init__(
        self,
        source: Source,
        record: SearchInput,
        shortlist: Shortlist,
        params: Params,
        budget: float,
    ) -> None:
        forecast, indices = record.forecast, shortlist.indices
        self._shortlist, self._budget = shortlist, budget
        self._reference_tokens = params["reference_scale"] * forecast.reference_tokens
        # Candidates × candidates: whether the two may not both be picked.
        self._excludes = (
            shortlist.repeats if params["readable"] else np.eye(len(indices), dtype=bool)
        )

        # The rest have a value for each candidate.
        self._tokens = record.token_counts[indices] + _SENTENCE_COST
        self._words = source.word_counts[indices] if budget < np.inf else None
        self._query_weights = forecast.query_weights[indices]
        # In units of overlap, so that it adds merit_weight × merit to the F1 of the sentence alone.
        bonus = params["merit_weight"] * forecast.merit[indices]
        self._bonus = bonus * (self._tokens + self._reference_tokens)
        self._previous = np.arange(len(indices)) - 1
        self._follows_previous = indices[self._previous] == indices - 1  # directly, in the text
        self._weights_with_previous = record.readability_weights[indices]
        penalty = np.where(record.needs_previous[indices], WITHOUT_PREVIOUS, 1.0)
        self._weights_without_previous = self._weights_with_previous * penalty

    def rounds(self) -> Iterator[list[Draft]]:
        """The best few drafts of one sentence, then of two, and so on; the best of each first."""
        beam, drafts, best_rate = self._empty_beam(), [Draft(frozenset(), 0.0, 0.0)], 0.0
        while True:
            # Drafts × candidates: what would come of adding each candidate to each draft.
            weights = self._readability_weights(beam)
            gains = self._gains(beam) * weights * self._query_weights
            overlap = beam.overlap[:, None] + gains
            f1 = overlap / (beam.tokens[:, None] + self._tokens + self._reference_tokens)

            # A flawed sentence may earn its place, but it never fills spare room: the worse its
            # flaw, the nearer its gain for each token must come to that of the best first pick.
            rates = gains / self._tokens
            best_rate = best_rate or rates.max()
            is_filler = rates < (1 - weights) * best_rate
            f1[is_filler | self._cannot_be_added(beam)] = _RULED_OUT

            if not (extensions := _best_extensions(drafts, f1)):
                return
            drafts = [
                Draft(candidates, overlap.item(pair), f1.item(pair))
                for candidates, pair in extensions.items()
            ]
            yield drafts
            parents, added = np.array([*extensions.values()]).T
            beam = self._extended(beam, parents, added, overlap[parents, added])

    def _empty_beam(self) -> _Beam:
        """One draft, with no sentence."""
        candidates, grams = self._shortlist.gram_counts.shape
        none = np.zeros((1, candidates), bool)
        return _Beam(np.zeros(1), np.zeros(1, int), none, none, np.zeros((1, grams), int))

    def _readability_weights(self, beam: _Beam) -> np.ndarray:
        """Drafts × candidates. "He said" is no flaw in a draft that has the sentence before it."""
        has_previous = self._follows_previous & beam.picked.take(self._previous, axis=1)
        return np.where(has_previous, self._weights_with_previous, self._weights_without_previous)

    def _gains(self, beam: _Beam) -> np.ndarray:
        """Drafts × candidates: the expected overlap that each would add, and its merit's bonus."""
        return self._shortlist.gains(beam.gram_counts) + self._bonus

    def _cannot_be_added(self, beam: _Beam) -> np.ndarray:
        """Drafts × candidates: whether it repeats the draft, or would take it over the budget."""
        if self._words is None:
            return beam.repeated
        return beam.repeated | ((beam.picked @ self._words)[:, None] + self._words > self._budget)

    def _extended(
        self, beam: _Beam, parents: np.ndarray, added: np.ndarray, overlap: np.ndarray
    ) -> _Beam:
        """The next beam. Its draft i is draft `parents[i]` with the candidate `added[i]`."""
        picked = beam.picked.take(parents, axis=0)
        picked[np.arange(len(added)), added] = True
        added_grams = self._shortlist.gram_counts.take(added, axis=0)
        return _Beam(
            overlap=overlap,
            tokens=beam.tokens[parents] + self._tokens[added],
            picked=picked,
            repeated=beam.repeated.take(parents, axis=0) | self._excludes.take(added, axis=0),
            gram_counts=beam.gram_counts.take(parents, axis=0) + added_grams,
        )


def _best_extensions(drafts: list[Draft], f1: np.ndarray) -> dict[frozenset[int], tuple[int, int]]:
    """The best distinct sets of a draft and a candidate, each with its row and column in `f1`."""
    extensions: dict[frozenset[int], tuple[int, int]] = {}
    # Each draft reaches a set in one way at most, so this many pairs hold enough distinct sets.
    for flat in (-f1).argsort(axis=None, kind="stable")[: _BEAM_WIDTH * len(drafts)].tolist():
        if len(extensions) == _BEAM_WIDTH or f1.item(flat) < 0:  # the rest are ruled out
            break
        parent, added = divmod(flat, f1.shape[1])
        extensions.setdefault(drafts[parent].candidates | {added}, (parent, added))
    return extensions
