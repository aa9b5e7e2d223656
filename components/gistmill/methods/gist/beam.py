"""Beam search: keeps the best few summaries, and grows them by a sentence in each round."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gistmill.methods.gist.editor import Editor
from gistmill.methods.gist.search_input import SearchInput
from gistmill.methods.gist.shortlist import Shortlist
from gistmill.parameters import Params

_BEAM_WIDTH = 4
_NARROW_WIDTH = 2  # as good for one article, whose summary is its lead and a sentence or two
_SENTENCE_COST = 3  # tokens added to each sentence's length, so that scraps don't pad a summary
_GOOD_LEAD = 0.5  # of the best sentence's F1
# A scrap is a sentence that is both shorter than this, and gains less for each token than this.
_SCRAP_TOKENS = 12
_SCRAP_GAIN = 0.6  # of the best sentence's
_TIGHT_BUDGET = 2.5  # sentences of the usual size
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
    repeated: np.ndarray  # drafts × candidates: it is picked, or can't go with one that is
    gram_counts: np.ndarray  # drafts × recurring grams


class BeamSearch:
    """Searches the `shortlist` of `analysis` for summaries that the `editor` allows.

    `params` are `Gist`'s.
    """

    def __init__(
        self, analysis: SearchInput, shortlist: Shortlist, params: Params, editor: Editor
    ) -> None:
        forecast, indices = analysis.forecast, shortlist.indices
        self._shortlist, self._editor = shortlist, editor
        self._width = _NARROW_WIDTH if editor.is_one_article else _BEAM_WIDTH
        self._indices: list[int] = indices.tolist()
        self._reference_tokens = params["reference_scale"] * forecast.reference_tokens
        # Candidates × candidates: whether the two may not both be picked.
        self._excludes = shortlist.repeats if editor.readable else np.eye(len(indices), dtype=bool)

        # The rest have a value for each candidate. A trim keeps more than its share of the gain.
        self._sizes, shares = editor.fit(indices, analysis.scores)
        self._tokens = analysis.token_counts[indices] * shares + _SENTENCE_COST
        self._weights = forecast.query_weights[indices] * shares**0.5
        # In units of overlap, so that it adds merit_weight × merit to the F1 of the sentence alone.
        bonus = params["merit_weight"] * forecast.merit[indices]
        self._bonus = bonus * (self._tokens + self._reference_tokens)

    def rounds(self, *, while_f1_rises: bool) -> Iterator[list[Draft]]:
        """The best few drafts of one sentence, then of two, and so on; the best of each first."""
        beam, drafts = self._empty_beam(), [Draft(frozenset(), 0.0, _RULED_OUT)]
        added_overlap, is_scrap = self._shortlist.gains_alone(), None
        while True:
            # Drafts × candidates: what would come of adding each candidate to each draft.
            gains = (added_overlap + self._bonus) * self._weights
            overlap = beam.overlap[:, None] + gains
            f1 = overlap / (beam.tokens[:, None] + self._tokens + self._reference_tokens)
            f1[self._cannot_be_added(beam)] = _RULED_OUT
            if is_scrap is not None:
                f1[is_scrap & ~self._follows(beam)] = _RULED_OUT
            leads = []
            if not drafts[0].candidates and self._editor.readable:
                is_scrap = self._scraps(gains[0])
                if leads := self._good_leads(f1[0]):
                    is_lead = np.zeros(f1.size, bool)
                    is_lead[leads] = True
                    f1[0, ~is_lead] = _RULED_OUT

            floor = drafts[0].f1 if while_f1_rises else _RULED_OUT
            if not (extensions := self._best_extensions(drafts, f1, floor)):
                return
            drafts = [
                Draft(candidates, overlap.item(pair), f1.item(pair))
                for candidates, pair in extensions.items()
            ]
            yield drafts
            parents, added = np.array([*extensions.values()]).T
            beam = self._extended(beam, parents, added, overlap[parents, added])
            if leads:  # nothing goes before a lead
                beam.repeated[np.arange(f1.size) < added[:, None]] = True
            added_overlap = self._shortlist.gains(beam.gram_counts)

    def _scraps(self, gains: np.ndarray) -> np.ndarray | None:
        """For each candidate, whether it is too slight to be added out of its context.

        None without a budget, as there is then no spare room to fill.
        """
        if (limit := self._editor.budget.limit) == np.inf:
            return None
        if limit < _TIGHT_BUDGET * self._sizes.mean():
            return np.ones(len(gains), bool)  # whatever still fits beside one sentence is a scrap
        rates = gains / self._tokens
        is_short = self._tokens < _SCRAP_TOKENS + _SENTENCE_COST
        return is_short & (rates < _SCRAP_GAIN * rates.max())

    def _good_leads(self, f1: np.ndarray) -> list[int]:
        """Each document's first lead that stands alone, and comes near the best candidate's F1."""
        enough = max(_GOOD_LEAD * f1.max(), 0)
        leads = [index for index in self._editor.leads if f1[self._indices.index(index)] >= enough]
        return [*map(self._indices.index, self._editor.openers(leads))]

    def _best_extensions(
        self, drafts: list[Draft], f1: np.ndarray, floor: float
    ) -> dict[frozenset[int], tuple[int, int]]:
        """The best allowed sets of a draft and a candidate, each with its place in `f1`."""
        extensions: dict[frozenset[int], tuple[int, int]] = {}
        picked = [{self._indices[number] for number in draft.candidates} for draft in drafts]
        for flat in (-f1).argsort(axis=None, kind="stable").tolist():
            if len(extensions) == self._width or f1.item(flat) <= floor:
                break
            parent, added = divmod(flat, f1.shape[1])
            if self._editor.allows(self._indices[added], picked[parent]):
                extensions.setdefault(drafts[parent].candidates | {added}, (parent, added))
        return extensions

    def _empty_beam(self) -> _Beam:
        """One draft, with no sentence."""
        candidates, grams = self._shortlist.gram_counts.shape
        none = np.zeros((1, candidates), bool)
        return _Beam(np.zeros(1), np.zeros(1), none, none, np.zeros((1, grams), int))

    def _follows(self, beam: _Beam) -> np.ndarray:
        """Drafts × candidates: whether the draft has the sentence directly before it."""
        indices = self._shortlist.indices
        previous = np.arange(-1, len(indices) - 1)  # among the candidates
        return (indices[previous] == indices - 1) & beam.picked.take(previous, axis=1)

    def _cannot_be_added(self, beam: _Beam) -> np.ndarray:
        """Drafts × candidates: whether it repeats the draft, or would take it over the budget."""
        if (limit := self._editor.budget.limit) == np.inf:
            return beam.repeated
        return beam.repeated | ((beam.picked @ self._sizes)[:, None] + self._sizes > limit)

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
