"""The sentences worth searching among, and what any set of them can be expected to share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gistmill.methods.gist.forecast import Forecast
from gistmill.methods.gist.grams import changes
from gistmill.methods.gist.readability import leans_back, soundness
from gistmill.methods.gist.reading import Reading

_MOST_TIMES = 24  # occurrences of one gram that can count
_SAME_FACT = 0.7  # the share of one sentence's content words that another repeats
_PADDING = 15  # tokens; keeps a very short sentence from topping the list by luck


@dataclass(frozen=True)
class Outlook:
    """All that the search needs of a record. Cells are as in `Grams`."""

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
        alone = grams.sums(forecast.chances[grams.gram, 0]).mean(axis=0)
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
    """The best sentences alone, in reading order, with their grams numbered afresh."""

    def __init__(self, outlook: Outlook, count: int, bigram_weight: float) -> None:
        self.indices = np.sort(np.argsort(-outlook.scores, kind="stable")[:count])
        numbers = np.full(len(outlook.scores), -1)
        numbers[self.indices] = np.arange(len(self.indices))
        cells = np.flatnonzero(numbers[outlook.sentence] >= 0)
        is_new = changes(outlook.gram[cells])
        grams, self._row = outlook.gram[cells[is_new]], numbers[outlook.sentence[cells]]
        self._column, self._times = is_new.cumsum() - 1, outlook.times[cells]
        self._is_content = outlook.is_content[grams]
        self.counts = np.zeros((len(self.indices), len(grams)), np.int32)
        self.counts[self._row, self._column] = self._times

        # `_expected[k, g]` is how many of k occurrences of gram g should find a match.
        self._most = min(int(np.bincount(self._column, self._times).max()), _MOST_TIMES)
        steps = outlook.forecast.chances[grams].T[np.minimum(np.arange(self._most), 3)]
        steps[0] *= np.where(outlook.is_bigram[grams], bigram_weight, 1.0)
        self._expected = np.zeros((self._most + 1, len(grams)))
        np.cumsum(steps.cumprod(axis=0), axis=0, out=self._expected[1:])

    def gains(self, held: np.ndarray) -> np.ndarray:
        """Summaries × sentences: the overlap that each would add, given summaries × grams."""
        before = np.minimum(held[:, self._column], self._most)
        after = np.minimum(before + self._times, self._most)
        added = self._expected[after, self._column] - self._expected[before, self._column]
        return np.array([np.bincount(self._row, cells) for cells in added])

    @cached_property
    def repeats(self) -> np.ndarray:
        """Sentences × sentences: whether one says little that the other doesn't."""
        content = (self.counts[:, self._is_content] > 0).astype(np.float32)
        shared = content @ content.T
        own = shared.diagonal()
        return (shared > _SAME_FACT * np.minimum.outer(own, own)) | np.eye(len(own), dtype=bool)
