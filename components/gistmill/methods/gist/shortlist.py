"""The sentences worth searching among, and what any set of them can be expected to share."""

from functools import cached_property

import numpy as np

from gistmill.methods.gist.forecast import FIRST, FURTHER
from gistmill.methods.gist.grams import Entries
from gistmill.methods.gist.search_input import SearchInput
from gistmill.numeric.sparse_counts import run_starts

MOST_TIMES = 24  # occurrences of one gram that can count
_RUNNING_SUMS = np.tri(MOST_TIMES + 1, k=-1)  # row k adds up the first k
_SAME_FACT = 0.7  # the share of one sentence's content words that another repeats


class Shortlist:
    """The candidates: the `count` sentences of `analysis` that score highest, and `leads`.

    A gram that occurs once among them adds the same overlap whatever else is picked. Only a
    *recurring* gram adds less each time, so only those are counted in a summary. A shared bigram
    is worth `bigram_weight` unigrams.
    """

    def __init__(
        self, analysis: SearchInput, count: int, leads: list[int], bigram_weight: float
    ) -> None:
        best = (-analysis.scores).argsort(kind="stable")[:count].tolist()
        self.indices = np.array(sorted({*best, *leads}))  # among the sentences
        gram, candidate, times = _entries_of(analysis, self.indices)
        chances = analysis.forecast.chances
        first_gain = chances[:, FIRST] * np.where(analysis.is_bigram, bigram_weight, 1.0)
        totals = np.bincount(gram, times)  # for each gram, its occurrences in all the candidates
        recurs = totals[gram] > 1  # for each entry

        # For each candidate.
        self._fixed_gain = np.bincount(candidate, first_gain[gram] * ~recurs)
        self._content_words = np.bincount(candidate, analysis.is_content_word[gram])

        # The entries of the recurring grams, which are numbered anew from 0.
        [recurring], [kept] = (totals > 1).nonzero(), recurs.nonzero()
        self._entries = Entries(
            run_starts(gram[kept])[: len(kept)].cumsum() - 1, candidate[kept], times[kept]
        )
        self._is_content_word = analysis.is_content_word[recurring]
        # Candidates × recurring grams: how often each holds each.
        self.gram_counts = np.zeros((len(self.indices), len(recurring)), int)
        self.gram_counts[self._entries.sentence, self._entries.gram] = self._entries.times

        self._most_times = min(int(totals.max()), MOST_TIMES)
        self._overlap = overlap_table(chances[recurring], first_gain[recurring], self._most_times)

    def __len__(self) -> int:
        return len(self.indices)

    def gains(self, gram_counts: np.ndarray) -> np.ndarray:
        """Summaries × candidates: the expected overlap that each candidate would add to each.

        `gram_counts` is summaries × recurring grams: how often each summary holds each.
        """
        gram, candidate, times = self._entries
        summaries, width = gram_counts.shape
        # Summaries × entries: where `_overlap` has the entry's gram, at its count without the
        # entry's candidate and with it. Flat indices (count × width + gram) are quickest.
        before = (np.minimum(gram_counts, self._most_times) * width).take(gram, axis=1) + gram
        after = np.minimum(before + times * width, self._most_times * width + gram)
        added = self._overlap.take(after) - self._overlap.take(before)
        # One bin for each pair of a summary and a candidate.
        bins = np.arange(0, summaries * len(self), len(self))[:, None] + candidate
        sums = np.bincount(bins.ravel(), added.ravel(), summaries * len(self))
        return self._fixed_gain + sums.reshape(summaries, -1)

    def gains_alone(self) -> np.ndarray:
        """1 × candidates: the `gains` of an empty summary, which are quicker to find."""
        gram, candidate, times = self._entries
        added = self._overlap[np.minimum(times, self._most_times), gram]
        return (self._fixed_gain + np.bincount(candidate, added, len(self)))[None]

    @cached_property
    def repeats(self) -> np.ndarray:
        """Candidates × candidates: whether one says little that the other doesn't, or is it."""
        holds = (self.gram_counts.compress(self._is_content_word, axis=1) > 0).astype(np.float32)
        fewer_words = np.minimum.outer(self._content_words, self._content_words)
        repeats = holds @ holds.T > _SAME_FACT * fewer_words
        repeats.flat[:: len(self) + 1] = True  # the diagonal
        return repeats


def _entries_of(analysis: SearchInput, indices: np.ndarray) -> Entries:
    """The entries of the sentences at `indices`, which are numbered anew from 0."""
    gram, sentence, times = analysis.entries
    if len(indices) == len(analysis.scores):  # all of them, as in most news
        return Entries(gram.astype(int), sentence.astype(int), times.astype(int))
    numbers = np.full(len(analysis.scores), -1)
    numbers[indices] = np.arange(len(indices))
    candidate = numbers.take(sentence)
    [kept] = (candidate >= 0).nonzero()
    return Entries(gram[kept].astype(int), candidate[kept], times[kept].astype(int))


def overlap_table(chances: np.ndarray, first_gain: np.ndarray, most_times: int) -> np.ndarray:
    """(most_times + 1) × grams: row k has the expected overlap of k occurrences of each gram.

    `chances` is grams × OCCURRENCES, and `first_gain` is each gram's weighted FIRST chance.
    """
    # An occurrence finds a match only if each one before it did.
    factors = chances.T[np.minimum(np.arange(most_times), FURTHER)].astype(float)
    factors[FIRST] = first_gain
    return _RUNNING_SUMS[: most_times + 1, :most_times] @ factors.cumprod(axis=0)
