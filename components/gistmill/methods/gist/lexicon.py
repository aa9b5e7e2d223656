"""What training saw of each gram, kept under a hash and with no text."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

import numpy as np

from gistmill.methods.gist.grams import Grams

_HASH_BITS = 22  # they bound the lexicon's size
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # of Fibonacci hashing


class GramStatistics(NamedTuple):
    """Each has a value for each gram. A model's file stores them in this order."""

    idf: np.ndarray  # among the training texts, scaled to run from 0 to 1
    support: np.ndarray  # how much evidence stands behind `reference_rate`, from 0 to 1
    # The log of how often the reference held it, over how often the untrained formula expected.
    reference_rate: np.ndarray
    # How much more of the reference its sentences held than the other sentences of their text.
    cue_score: np.ndarray
    usual_log_count: np.ndarray  # in a text that holds it
    heading_score: np.ndarray  # as `cue_score`, for the sentences under a heading that held it


@dataclass(frozen=True)
class Lexicon:
    hashes: np.ndarray  # of the grams that it knows
    rows: np.ndarray  # (1 + hashes) × GramStatistics; the first row is for any unknown gram

    def look_up(self, grams: Grams) -> GramStatistics:
        """The statistics of each of a record's `grams`."""
        return GramStatistics(*self.rows.take(self.row_numbers(grams), axis=0).T.copy())

    def row_numbers(self, grams: Grams) -> np.ndarray:
        """Where `rows` has each of a record's `grams`."""
        return self._row_of_hash.take(gram_hashes(grams))

    @cached_property
    def _row_of_hash(self) -> np.ndarray:
        rows = np.zeros(2**_HASH_BITS, np.int32)
        rows[self.hashes] = np.arange(1, len(self.rows))
        return rows


def gram_hashes(grams: Grams) -> np.ndarray:
    """For each of `grams`, a number that is the same in every record."""
    checksums = map(crc32, map(str.encode, grams.vocabulary))
    unigrams = np.fromiter(checksums, np.uint64, grams.unigram_count)
    mixed = unigrams[grams.left] * _MULTIPLIER * grams.is_bigram + unigrams[grams.right]
    return (mixed * _MULTIPLIER >> (64 - _HASH_BITS)).astype(np.int32)
