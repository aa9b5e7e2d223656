"""Drops the date that opens a picked sentence, where the reference is unlikely to hold it.

No length forces these trims, so they take nothing else. A last clause often has the outcome.
"""

import numpy as np

from gistmill.editing.clauses import without_occasion
from gistmill.editing.slices import Slice, piece
from gistmill.methods.gist.forecast import FIRST, Forecast
from gistmill.methods.gist.grams import Grams
from gistmill.methods.gist.shortlist import MOST_TIMES, overlap_table
from gistmill.parameters import Params
from gistmill.source import Source


class Trimmer:
    """Values the trims that editing allows in `source` by its `forecast`."""

    def __init__(self, source: Source, grams: Grams, forecast: Forecast) -> None:
        self._source, self._grams, self._forecast = source, grams, forecast
        self._cache: dict[Slice, dict[Slice, np.ndarray]] = {}  # trials often pick alike

    def trims(self, picked: list[Slice], params: Params) -> dict[int, Slice]:
        """Each of `picked` in turn becomes the version that gives the highest expected F1."""
        is_bigram, chances = self._grams.is_bigram, self._forecast.chances
        counts = np.sum([self._versions(part)[part] for part in picked], axis=0)
        [held] = counts.nonzero()
        counts, is_bigram, chances = counts[held], is_bigram[held], chances[held]
        first_gain = chances[:, FIRST] * np.where(is_bigram, params["bigram_weight"], 1.0)
        most_times = min(counts.max(initial=1), MOST_TIMES)
        overlap = overlap_table(chances, first_gain, most_times)
        reference_tokens = params["reference_scale"] * self._forecast.reference_tokens

        def expected_f1(counts: np.ndarray) -> float:
            shared = overlap[counts.clip(0, most_times), np.arange(len(held))].sum()
            return shared / (counts[~is_bigram].sum() + reference_tokens)

        trims = {}
        for part in picked:
            versions = {version: own[held] for version, own in self._versions(part).items()}
            others = counts - versions[part]
            f1 = {version: expected_f1(others + own) for version, own in versions.items()}
            best = trims[part.sentence] = max(f1, key=f1.__getitem__)
            counts = others + versions[best]
        return trims

    def _versions(self, whole: Slice) -> dict[Slice, np.ndarray]:
        """`whole` and each trim of it, with how often that holds each gram."""
        if whole not in self._cache:
            sentence = self._source.sentences[whole.sentence]
            self._cache[whole] = {
                part: self._grams.counts_in(piece(sentence, part, sentence.speaker))
                for part in (whole, *without_occasion(sentence, whole))
            }
        return self._cache[whole]
