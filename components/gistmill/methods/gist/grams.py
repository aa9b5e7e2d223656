"""A record's distinct unigrams and bigrams, and which sentences hold them."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from zlib import crc32

import numpy as np

from gistmill.source import Source
from gistmill.text.words import tokenize, visible

_MIX = np.uint64(0x9E3779B97F4A7C15)


class Grams:
    """Numbers the grams, unigrams first. A cell is a gram in a sentence, in order of gram."""

    def __init__(self, source: Source) -> None:
        tokens = list(chain.from_iterable(sentence.tokens for sentence in source.sentences))
        self.vocabulary = {token: number for number, token in enumerate(dict.fromkeys(tokens))}
        self.unigrams, self.sentences = len(self.vocabulary), len(source)
        self.sizes = np.array([len(sentence.tokens) for sentence in source.sentences])
        self.tokens = np.fromiter(map(self.vocabulary.__getitem__, tokens), np.int64, len(tokens))

        homes = np.repeat(np.arange(self.sentences), self.sizes)
        inside = homes[1:] == homes[:-1]
        codes = np.concatenate([self.tokens, self._pairs(self.tokens)[inside]])
        places = codes * self.sentences + np.concatenate([homes, homes[1:][inside]])
        cells, self.times = np.unique(places, return_counts=True)
        codes, self.sentence = np.divmod(cells, self.sentences)
        self.is_first = changes(codes)
        self.starts = np.flatnonzero(self.is_first)
        self.gram = self.is_first.cumsum() - 1
        self._codes = codes[self.starts]

        self.count = np.add.reduceat(self.times, self.starts)
        self.holders = np.bincount(self.gram)
        self.is_bigram = self._codes >= self.unigrams
        # A bigram's two words. A unigram is both of its own.
        left, self.right = np.divmod(self._codes, self.unigrams)
        self.left = np.where(self.is_bigram, left - 1, self.right)

    def __len__(self) -> int:
        return len(self._codes)

    def _pairs(self, tokens: np.ndarray) -> np.ndarray:
        return (tokens[:-1] + 1) * self.unigrams + tokens[1:]

    @cached_property
    def hashes(self) -> np.ndarray:
        """A number for each gram that is the same in every record."""
        words = np.fromiter(map(crc32, map(str.encode, self.vocabulary)), np.uint64, self.unigrams)
        return (words[self.left] * _MIX * self.is_bigram + words[self.right]) * _MIX

    def counts_in(self, text: str | None) -> np.ndarray:
        """How often another text holds each gram."""
        if not text:
            return np.zeros(len(self), np.int64)
        tokens = np.array([self.vocabulary.get(t, -1) for t in tokenize(visible(text))], np.int64)
        known = tokens >= 0
        codes = np.concatenate([tokens[known], self._pairs(tokens)[known[:-1] & known[1:]]])
        found = np.searchsorted(self._codes, codes).clip(max=len(self) - 1)
        return np.bincount(found[self._codes[found] == codes], minlength=len(self))

    def among(self, words: Iterable[str]) -> np.ndarray:
        """Whether each unigram is one of these words."""
        marked = np.zeros(self.unigrams, bool)
        marked[[self.vocabulary[word] for word in self.vocabulary.keys() & words]] = True
        return marked

    @cached_property
    def _slots(self) -> np.ndarray:
        return self.sentence + self.sentences * self.is_bigram[self.gram]

    def sums(self, cells: np.ndarray) -> np.ndarray:
        """2 × sentences: a value of each cell, summed over unigrams and over bigrams."""
        return np.bincount(self._slots, cells, 2 * self.sentences).reshape(2, -1)

    def means(self, cells: Sequence[np.ndarray]) -> np.ndarray:
        """Values × 2 × sentences: as `sums`, but the means, and of several values."""
        return np.array([self.sums(values) for values in cells]) / self._distinct

    @cached_property
    def _distinct(self) -> np.ndarray:
        return np.maximum(self.sums(np.ones(len(self.gram))), 1)

    def highest(self, sentences: np.ndarray) -> np.ndarray:
        """For each gram, the highest value among its sentences."""
        return np.maximum.reduceat(sentences[self.sentence], self.starts)

    def per_kind(self, values: np.ndarray) -> np.ndarray:
        """A value of each gram, summed over the unigrams and over the bigrams."""
        return np.array([values[: self.unigrams].sum(), values[self.unigrams :].sum()])

    def total(self, sentences: np.ndarray) -> np.ndarray:
        """For each gram, the sum of its sentences' values."""
        return np.bincount(self.gram, sentences[self.sentence])


def changes(values: np.ndarray) -> np.ndarray:
    """Whether each value is the first, or differs from the one before it."""
    return np.concatenate([[True], values[1:] != values[:-1]])
