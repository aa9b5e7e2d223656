"""What the networks should predict for a record, as its references show."""

from functools import cached_property

import numpy as np

from gistmill.methods.gist.facts import TextFacts
from gistmill.methods.gist.grams import BIGRAMS, UNIGRAMS
from gistmill.methods.gist.optimizer import TrainingRows
from gistmill.text.words import tokenize

_TYPICAL_SENTENCE = 20  # tokens; a longer one says more about its precision


class Targets:
    """The targets for the record of `facts`. With several references, each is their mean."""

    def __init__(self, facts: TextFacts) -> None:
        self._grams = grams = facts.grams
        self._references = facts.source.record.references
        # References × grams: how often each holds each.
        self._counts = np.array([grams.counts_in(text) for text in self._references])
        # For each gram, the share of the references that hold it.
        self.in_reference = (self._counts > 0).mean(axis=0)

    @cached_property
    def _overlap(self) -> np.ndarray:
        """Kinds × sentences: how many of its distinct grams the reference holds."""
        return self._grams.sum_by_sentence(self.in_reference)

    @cached_property
    def precision(self) -> np.ndarray:
        """Kinds × sentences: the share of its distinct grams that the reference holds."""
        return self._overlap / self._grams.distinct_counts

    @cached_property
    def reference_tokens(self) -> float:
        return max(float(np.mean([len(tokenize(text)) for text in self._references])), 1.0)

    def sentence_rows(self, inputs: np.ndarray) -> TrainingRows:
        """`inputs` (sentences × features) with the three targets that `Ratings` reads back."""
        token_counts = self._grams.token_counts
        f1 = self._overlap.sum(axis=0) / (token_counts + self.reference_tokens)
        merit = (f1 / (f1.max() + 1e-9)) ** 4  # 1 for the best sentence, and soon near 0
        targets = np.column_stack([self.precision[UNIGRAMS], self.precision[BIGRAMS], merit])
        trials = np.sqrt(token_counts / _TYPICAL_SENTENCE)[:, None] * np.ones_like(targets)
        return TrainingRows(inputs, trials, trials * targets)

    def gram_rows(self, inputs: np.ndarray, kept: np.ndarray, weights: np.ndarray) -> TrainingRows:
        """The rows `kept` of `inputs` (grams × features), with a target for each of OCCURRENCES.

        Each occurrence of a gram in the text is a trial, up to the first that the reference
        doesn't match. `weights` multiplies each gram's trials and successes.
        """
        in_text = self._grams.counts[kept]
        matched = np.minimum(self._counts[:, kept], in_text)
        tried = np.minimum(matched + 1, in_text)

        def by_occurrence(counts: np.ndarray) -> np.ndarray:
            """From references × grams to grams × OCCURRENCES."""
            split = np.stack([counts > 0, counts > 1, counts > 2, np.maximum(counts - 3, 0)], -1)
            return (split.mean(axis=0) * weights[kept, None]).astype(np.float32)

        return TrainingRows(inputs[kept], by_occurrence(tried), by_occurrence(matched))
