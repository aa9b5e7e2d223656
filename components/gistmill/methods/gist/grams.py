"""A record's distinct unigrams and bigrams, and which sentences hold them."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from gistmill.numeric.sparse_counts import SparseCounts, changes, numbered
from gistmill.source import Source
from gistmill.text.words import tokenize, visible


class Grams:
    """Numbers the grams, unigrams first. A cell is a gram in a sentence, in order of gram."""

    def __init__(self, source: Source) -> None:
        tokens = [sentence.tokens for sentence in source.sentences]
        self.vocabulary, self.tokens = numbered(tokens)
        self.unigrams, self.sentences = len(self.vocabulary), len(source)
        self.sizes = np.array([*map(len, tokens)])

        homes = np.arange(self.sentences).repeat(self.sizes)
        inside = homes[1:] == homes[:-1]
        codes = np.concatenate([self.tokens, self._pairs(self.tokens)[inside]])
        shape = (self.unigrams + 1) * self.unigrams, self.sentences
        cells = SparseCounts.of(codes, np.concatenate([homes, homes[1:][inside]]), shape)
        self.sentence, self.times = cells.columns, cells.counts
        self.is_first = changes(cells.rows)
        [self.starts] = self.is_first.nonzero()
        self.gram = self.is_first.astype(int).cumsum() - 1
        self._codes = cells.rows[self.starts]

        self.count = np.bincount(self.gram, self.times).astype(int)
        self.holders = np.bincount(self.gram)
        self.is_bigram = self._codes >= self.unigrams
        # A bigram's two words. A unigram is both of its own.
        self.left = self._codes // self.unigrams - 1
        self.right = self._codes - (self.left + 1) * self.unigrams
        self.left[: self.unigrams] = self.right[: self.unigrams]

    def __len__(self) -> int:
        return len(self._codes)

    def _pairs(self, tokens: np.ndarray) -> np.ndarray:
        return (tokens[:-1] + 1) * self.unigrams + tokens[1:]

    def counts_in(self, text: str | None) -> np.ndarray:
        """How often another text holds each gram."""
        if not text:
            return np.zeros(len(self), np.int64)
        tokens = np.array([self.vocabulary.get(t, -1) for t in tokenize(visible(text))], np.int64)
        known = tokens >= 0
        codes = np.concatenate([tokens[known], self._pairs(tokens)[known[:-1] & known[1:]]])
        found = self._codes[:-1].searchsorted(codes)
        return np.bincount(found[self._codes[found] == codes], minlength=len(self))

    def among(self, words: Iterable[str]) -> np.ndarray:
        """Whether each unigram is one of these words."""
        marked = np.zeros(self.unigrams + 1, bool)
        marked[[self.vocabulary.get(word, -1) for word in words]] = True
        return marked[:-1]

    def sums(self, *values: np.ndarray) -> np.ndarray:
        """Values × 2 × sentences: a value of each gram, summed over unigrams and over bigrams."""
        grams, sizes, filled, starts = self._by_sentence
        sums = np.zeros((len(values), len(sizes)))
        cells = np.array(values, float).take(grams, axis=1)
        sums[:, filled] = np.add.reduceat(cells, starts, axis=1)
        return sums.reshape(len(values), 2, -1)

    @cached_property
    def distinct(self) -> np.ndarray:
        """2 × sentences: how many grams `sums` adds up, but at least 1."""
        return np.maximum(self._by_sentence[1], 1.0).reshape(2, -1)

    def debuts(self, values: np.ndarray | None = None) -> np.ndarray:
        """2 × sentences: as `sums`, over the grams that no earlier sentence holds."""
        slots = self._holdings[0] + self.sentences * self.is_bigram
        return np.bincount(slots, values, 2 * self.sentences).reshape(2, -1)

    @cached_property
    def _by_sentence(self) -> tuple[np.ndarray, ...]:
        """Runs of each sentence's unigrams, then of its bigrams: sizes, which have any, starts."""
        slots = self.sentence + self.sentences * (self.gram >= self.unigrams)
        sizes = np.bincount(slots, None, 2 * self.sentences)
        order = slots.astype(np.min_scalar_type(len(sizes))).argsort(kind="stable")
        [filled] = sizes.nonzero()
        return self.gram[order], sizes, filled, (sizes.cumsum() - sizes)[filled]

    def highest(self, sentences: np.ndarray) -> np.ndarray:
        """For each gram, the highest value among its sentences."""
        first, grams, later = self._holdings
        highest = sentences[first]
        np.maximum.at(highest, grams, sentences[later])
        return highest

    @cached_property
    def _holdings(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each gram's first sentence; then the gram and sentence of each other cell."""
        [later] = (~self.is_first).nonzero()
        return self.sentence[self.starts], self.gram[later], self.sentence[later]

    def per_kind(self, values: np.ndarray) -> np.ndarray:
        """… × 2: values of each gram, summed over the unigrams and over the bigrams."""
        if self.unigrams == len(self):
            return values.sum(axis=-1, keepdims=True) * [1, 0]
        return np.add.reduceat(values, [0, self.unigrams], axis=-1)

    def total(self, sentences: np.ndarray) -> np.ndarray:
        """For each gram, the sum of its sentences' values."""
        return np.bincount(self.gram, sentences[self.sentence])
