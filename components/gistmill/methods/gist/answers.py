"""What a record's references teach."""

from functools import cached_property

import numpy as np

from gistmill.methods.gist.network import Rows
from gistmill.methods.gist.reading import Reading
from gistmill.text.words import tokenize

_TYPICAL_SENTENCE = 20  # tokens; a longer one says more about its precision


class Answers:
    """With several references, each answer is their mean."""

    def __init__(self, reading: Reading) -> None:
        self._grams = grams = reading.grams
        self._references = reading.source.record.references
        self._counts = np.array([grams.counts_in(text) for text in self._references])
        self.held = (self._counts > 0).mean(axis=0)
        # 2 × sentences: the share of its unigrams, and of its bigrams, that the reference holds.
        self.precision = grams.sums(self.held)[0] / grams.distinct

    @cached_property
    def size(self) -> float:
        return max(float(np.mean([len(tokenize(text)) for text in self._references])), 1.0)

    def sentence_rows(self, features: np.ndarray) -> Rows:
        """Both precisions, and merit: the sentence's overlap against the best one's."""
        grams = self._grams
        overlap = grams.sums(self.held)[0].sum(axis=0) / (grams.sizes + self.size)
        targets = np.column_stack([*self.precision, (overlap / (overlap.max() + 1e-9)) ** 4])
        trials = np.sqrt(grams.sizes / _TYPICAL_SENTENCE)[:, None] * np.ones(3)
        return Rows(features, trials, trials * targets)

    def gram_rows(self, features: np.ndarray, kept: np.ndarray, weights: np.ndarray) -> Rows:
        """A trial for each further occurrence that a summary could match, until one fails."""
        count = self._grams.count[kept]
        matched = np.minimum(self._counts[:, kept], count)

        def staged(times: np.ndarray) -> np.ndarray:
            stages = np.stack([times > 0, times > 1, times > 2, np.maximum(times - 3, 0)], axis=-1)
            return (stages.mean(axis=0) * weights[kept, None]).astype(np.float32)

        tried = np.minimum(matched + 1, count)
        return Rows(features[kept].astype(np.float16), staged(tried), staged(matched))
