"""A record's distinct unigrams and bigrams, and which sentences hold them."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gistmill.numeric.sparse_counts import SparseCounts, run_starts, token_ids
from gistmill.source import Source
from gistmill.text.words import tokenize, visible

# The two kinds of gram, as indices of an axis called "kinds".
UNIGRAMS, BIGRAMS = 0, 1


class Entries(NamedTuple):
    """The table of grams × sentences without its zeros, in order of gram and then of sentence."""

    gram: np.ndarray
    sentence: np.ndarray
    times: np.ndarray  # how often that sentence holds that gram


class Grams:
    """Numbers the grams, unigrams first, and moves values between grams and sentences."""

    def __init__(self, source: Source) -> None:
        tokens = [sentence.tokens for sentence in source.sentences]
        # Each token's number as a unigram, and the whole record as those numbers.
        self.vocabulary, self.tokens = token_ids(tokens)
        self.unigram_count, self.sentence_count = len(self.vocabulary), len(source)
        self.token_counts = np.array([*map(len, tokens)])  # for each sentence

        sentence = np.arange(self.sentence_count).repeat(self.token_counts)  # of each token
        in_one_sentence = sentence[1:] == sentence[:-1]
        table = SparseCounts.of(
            np.concatenate([self.tokens, self._bigram_codes(self.tokens)[in_one_sentence]]),
            np.concatenate([sentence, sentence[1:][in_one_sentence]]),
            ((self.unigram_count + 1) * self.unigram_count, self.sentence_count),
        )
        self.is_first_entry = run_starts(table.rows)  # of its gram
        self.entries = Entries(
            self.is_first_entry.astype(int).cumsum() - 1, table.columns, table.counts
        )

        # The rest have a value for each gram.
        [self._first_entry] = self.is_first_entry.nonzero()
        self._codes = table.rows[self._first_entry]
        self.counts = np.bincount(self.entries.gram, self.entries.times).astype(int)
        self.sentence_frequency = np.bincount(self.entries.gram)  # how many sentences hold it
        self.first_sentence = self.entries.sentence[self._first_entry]
        self.is_bigram = self._codes >= self.unigram_count
        # The numbers of a bigram's two unigrams. A unigram is both of its own.
        self.left = self._codes // self.unigram_count - 1
        self.right = self._codes - (self.left + 1) * self.unigram_count
        self.left[: self.unigram_count] = self.right[: self.unigram_count]

    def __len__(self) -> int:
        return len(self._codes)

    def _bigram_codes(self, tokens: np.ndarray) -> np.ndarray:
        """A code for each adjacent pair. A unigram's code is its number, and so is lower."""
        return (tokens[:-1] + 1) * self.unigram_count + tokens[1:]

    @property
    def last_sentence(self) -> np.ndarray:
        """For each gram, the last sentence that holds it."""
        return self.entries.sentence[self._first_entry + self.sentence_frequency - 1]

    def counts_in(self, text: str | None) -> np.ndarray:
        """For each gram, how often another `text` holds it."""
        if not text:
            return np.zeros(len(self), np.int64)
        tokens = np.array([self.vocabulary.get(t, -1) for t in tokenize(visible(text))], np.int64)
        known = tokens >= 0
        codes = np.concatenate([tokens[known], self._bigram_codes(tokens)[known[:-1] & known[1:]]])
        found = self._codes[:-1].searchsorted(codes)
        return np.bincount(found[self._codes[found] == codes], minlength=len(self))

    def is_among(self, words: Iterable[str]) -> np.ndarray:
        """For each unigram, whether it is one of `words`."""
        marked = np.zeros(self.unigram_count + 1, bool)  # the last takes the unknown words
        marked[[self.vocabulary.get(word, -1) for word in words]] = True
        return marked[:-1]

    def sum_by_gram(self, values: np.ndarray) -> np.ndarray:
        """For each gram, the sum of its sentences' `values`."""
        return np.bincount(self.entries.gram, values[self.entries.sentence])

    def max_by_gram(self, values: np.ndarray) -> np.ndarray:
        """For each gram, the highest of its sentences' `values`."""
        grams, sentences = self._later_entries
        highest = values[self.first_sentence]
        np.maximum.at(highest, grams, values[sentences])
        return highest

    @cached_property
    def _later_entries(self) -> tuple[np.ndarray, np.ndarray]:
        """The gram and the sentence of each entry that isn't its gram's first."""
        [later] = (~self.is_first_entry).nonzero()
        return self.entries.gram[later], self.entries.sentence[later]

    def sum_by_kind(self, values: np.ndarray) -> np.ndarray:
        """Sums `values` (… × grams) over the unigrams and over the bigrams: … × kinds."""
        if self.unigram_count == len(self):
            return values.sum(axis=-1, keepdims=True) * [1, 0]
        return np.add.reduceat(values, [0, self.unigram_count], axis=-1)

    def sum_by_sentence(self, values: ArrayLike) -> np.ndarray:
        """Sums `values` (… × grams) over each sentence's distinct grams: … × kinds × sentences."""
        groups = self._groups
        by_entry = np.asarray(values, float).take(groups.grams, axis=-1)
        leading = by_entry.shape[:-1]
        sums = np.zeros((*leading, len(groups.sizes)))
        sums[..., groups.filled] = np.add.reduceat(by_entry, groups.starts, axis=-1)
        return sums.reshape(*leading, 2, -1)

    def sum_by_first_sentence(self, values: np.ndarray | None = None) -> np.ndarray:
        """Kinds × sentences: counts the grams that no earlier sentence holds, or sums `values`."""
        group = self.first_sentence + self.sentence_count * self.is_bigram
        return np.bincount(group, values, 2 * self.sentence_count).reshape(2, -1)

    @cached_property
    def distinct_counts(self) -> np.ndarray:
        """Kinds × sentences: how many distinct grams each has, but at least 1, to divide by."""
        return np.maximum(self._groups.sizes, 1.0).reshape(2, -1)

    @cached_property
    def _groups(self) -> "_Groups":
        gram, sentence, _ = self.entries
        group = sentence + self.sentence_count * (gram >= self.unigram_count)
        sizes = np.bincount(group, minlength=2 * self.sentence_count)
        # numpy sorts short integers in linear time.
        order = group.astype(np.min_scalar_type(len(sizes))).argsort(kind="stable")
        [filled] = sizes.nonzero()
        return _Groups(gram[order], sizes, filled, (sizes.cumsum() - sizes)[filled])


class _Groups(NamedTuple):
    """The entries in groups: each sentence's unigrams, then each sentence's bigrams."""

    grams: np.ndarray  # of the entries, group after group
    sizes: np.ndarray  # of each group
    filled: np.ndarray  # the groups that aren't empty
    starts: np.ndarray  # of those, in `grams`
