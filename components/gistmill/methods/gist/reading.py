"""What can be seen in a record without any training."""

from functools import cached_property

import numpy as np

from gistmill.methods.gist import spelling
from gistmill.methods.gist.grams import Grams
from gistmill.numeric.sparse_counts import changes
from gistmill.source import Source
from gistmill.text.stops import is_ended

_LONGEST_HEADING = 10  # tokens


class Reading:
    """Facts about each sentence and each gram. Training hides some titles, as users may."""

    def __init__(self, source: Source, *, titled: bool = True) -> None:
        self.source, self._titled = source, titled
        self.grams = Grams(source)
        self.position = source.positions
        self.document = (self.position == 0).cumsum() - 1
        self.documents = int(self.document[-1]) + 1
        self.texts = [sentence.text for sentence in source.sentences]
        self.ended = np.array([*map(is_ended, self.texts)])
        self.characters = np.array([*map(len, self.texts)])
        self.marks = spelling.marks(self.texts, self.characters)

    @cached_property
    def heading(self) -> np.ndarray:
        """For each sentence, the index of the last heading up to it, or -1."""
        is_heading = ~self.ended & (self.grams.sizes <= _LONGEST_HEADING)
        return latest(is_heading)

    @cached_property
    def opens(self) -> np.ndarray:
        """Whether each sentence opens a paragraph."""
        return np.array([sentence.opens_paragraph for sentence in self.source.sentences])

    @cached_property
    def first(self) -> np.ndarray:
        """For each gram, its earliest position in any document."""
        if self.documents == 1:
            return self.grams.sentence[self.grams.starts]
        return -self.grams.highest(-self.position)

    @cached_property
    def spread(self) -> np.ndarray:
        """For each gram, how many documents hold it."""
        grams = self.grams
        if self.documents == 1:
            return np.ones(len(grams))
        return np.bincount(grams.gram, grams.is_first | changes(self.document[grams.sentence]))

    @cached_property
    def stop(self) -> np.ndarray:
        """For each gram, the share of its words that are stop words."""
        words, stop_words = self.grams.vocabulary, self.source.language.stop_words
        half = np.frombuffer(bytes(map(stop_words.__contains__, words)), bool) / 2
        return half[self.grams.left] + half[self.grams.right]

    @cached_property
    def in_title(self) -> np.ndarray:
        return self.grams.counts_in(self.source.record.title if self._titled else None) > 0

    @cached_property
    def in_query(self) -> np.ndarray:
        return self.grams.counts_in(self.source.record.query) > 0


def latest(marked: np.ndarray) -> np.ndarray:
    """For each place, the last marked one up to it, or -1."""
    return np.maximum.accumulate(np.where(marked, np.arange(len(marked)), -1))


def around(values: np.ndarray, reach: int) -> np.ndarray:
    """The mean of each value and its neighbours on both sides."""
    width = 2 * reach + 1
    return np.correlate(values, np.ones(width), "full")[reach:-reach] / width


def relative(values: np.ndarray) -> np.ndarray:
    """Each row over its highest value."""
    return values / (values.max(axis=-1, keepdims=True) + 1e-9)
