"""The sentences worth searching among, and what any set of them can be expected to share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gistmill.methods.gist.forecast import Forecast
from gistmill.methods.gist.readability import leans_back, soundness
from gistmill.methods.gist.reading import Reading
from gistmill.numeric.sparse_counts import changes

_MOST_TIMES = 24  # occurrences of one gram that can count
_SUMS = np.tri(_MOST_TIMES + 1, k=-1)  # row k adds up the first k
_SAME_FACT = 0.7  # the share of one sentence's content words that another repeats
_PADDING = 15  # tokens; keeps a very short sentence from topping the list by luck


@dataclass(frozen=True)
class Outlook:
    """All that the search needs of a record. SparseCounts are as in `Grams`."""

    sentence: np.ndarray
    gram: np.ndarray
    times: np.ndarray
    is_bigram: np.ndarray
    is_content: np.ndarray
    forecast: Forecast
    sizes: np.ndarray
    soundness: np.ndarray
    leans_back: np.ndarray
    scores: np.ndarray  # each sentence's expected overlap for its size, were it alone

    @classmethod
    def of(cls, reading: Reading, forecast: Forecast, *, readable: bool) -> "Outlook":
        grams = reading.grams
        sound = soundness(reading) if readable else np.ones(grams.sentences)
        alone = np.bincount(grams.sentence, forecast.chances[:, 0][grams.gram]) / 2
        return cls(
            sentence=grams.sentence.astype(np.int32),
            gram=grams.gram.astype(np.int32),
            times=grams.times.astype(np.int32),
            is_bigram=grams.is_bigram,
            is_content=(reading.stop == 0) & ~grams.is_bigram,
            forecast=forecast,
            sizes=grams.sizes,
            soundness=sound,
            leans_back=leans_back(reading) if readable else np.zeros(grams.sentences, bool),
            scores=sound * forecast.focus * alone / (grams.sizes + _PADDING),
        )


class Shortlist:
    """The best sentences alone, in reading order. Its columns are the grams that recur in them."""

    def __init__(self, outlook: Outlook, count: int, bigram_weight: float) -> None:
        self.indices = (-outlook.scores).argsort(kind="stable")[:count]
        self.indices.sort()
        size, numbers = len(self.indices), np.full(len(outlook.scores), -1)
        numbers[self.indices] = np.arange(size)
        rows = numbers.take(outlook.sentence)
        [cells] = (rows >= 0).nonzero()
        rows, grams, times = rows[cells], outlook.gram[cells].astype(int), outlook.times[cells]
        self._content = np.bincount(rows, outlook.is_content[grams])
        chances = outlook.forecast.chances
        first = chances[:, 0] * np.where(outlook.is_bigram, bigram_weight, 1.0)

        totals = np.bincount(grams, times)
        recurs = totals[grams] > 1
        self._certain = np.bincount(rows, first[grams] * ~recurs)  # whatever else is picked
        [recurring], [cells] = (totals > 1).nonzero(), recurs.nonzero()
        self._row, self._times = rows[cells], times[cells]
        self._column = changes(grams[cells])[: len(cells)].cumsum() - 1
        self._is_content = outlook.is_content[recurring]
        self.counts = np.zeros((size, len(recurring)), int)
        self.counts[self._row, self._column] = self._times

        # `_expected[k, g]` is how many of k occurrences of gram g should find a match.
        self._most = min(int(totals.max()), _MOST_TIMES)
        steps = chances[recurring].T[np.minimum(np.arange(self._most), 3)].astype(float)
        steps[0] = first[recurring]
        self._expected = _SUMS[: self._most + 1, : self._most] @ steps.cumprod(axis=0)
        self._step = self._times * np.int64(len(recurring))
        self._last = self._most * len(recurring) + self._column

    def gains(self, held: np.ndarray) -> np.ndarray:
        """Summaries × sentences: the overlap that each would add, given summaries × columns."""
        # Each gram's count so far, as a place in `_expected`.
        width = held.shape[1]
        before = np.minimum(held, self._most) * width + np.arange(width)
        before = before.take(self._column, axis=1)
        after = np.minimum(before + self._step, self._last)
        added = self._expected.take(after) - self._expected.take(before)
        rows = np.arange(0, len(held) * len(self.indices), len(self.indices))[:, None] + self._row
        sums = np.bincount(rows.ravel(), added.ravel(), len(held) * len(self.indices))
        return self._certain + sums.reshape(len(held), -1)

    @cached_property
    def repeats(self) -> np.ndarray:
        """Sentences × sentences: whether one says little that the other doesn't."""
        content = (self.counts.compress(self._is_content, axis=1) > 0).astype(np.float32)
        repeats = content @ content.T > _SAME_FACT * np.minimum.outer(self._content, self._content)
        repeats.flat[:: len(repeats) + 1] = True
        return repeats
