"""What training saw of each gram: counts under a hash, with no text."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

import numpy as np

from gistmill.methods.gist.answers import Answers
from gistmill.methods.gist.forecast import by_formula
from gistmill.methods.gist.grams import Grams
from gistmill.methods.gist.reading import Reading
from gistmill.methods.privacy import FEWEST_STORIES

_BITS = 22  # of a hash; they bound the lexicon's size
_MIX = np.uint64(0x9E3779B97F4A7C15)
_PENDING = 1_000_000  # rows that wait to be merged
_COLUMNS = 8


class Knowledge(NamedTuple):
    """For each gram of a record."""

    rarity: np.ndarray  # idf, from 0 to 1
    support: np.ndarray  # how much evidence stands behind `rate`, from 0 to 1
    rate: np.ndarray  # log of how often it reached the reference, over how often such grams do
    cue: np.ndarray  # how much nearer the reference than the others its sentences were
    habit: np.ndarray  # the usual log of its count
    heads: np.ndarray  # as `cue`, for the sentences under a heading that held it


@dataclass(frozen=True)
class Lexicon:
    slots: np.ndarray  # the hashes of the grams that it knows
    rows: np.ndarray  # the knowledge of an unknown gram, then of each of those

    def look_up(self, grams: Grams) -> Knowledge:
        return Knowledge(*self.rows.take(self._index.take(_slots(grams)), axis=0).T.copy())

    @cached_property
    def _index(self) -> np.ndarray:
        index = np.zeros(2**_BITS, np.int32)
        index[self.slots] = np.arange(1, len(self.rows))
        return index


@dataclass(frozen=True)
class Tally:
    """Sums over texts, for each hash."""

    slots: np.ndarray
    sums: np.ndarray  # _COLUMNS × slots; the last counts stories
    texts: float

    @classmethod
    def of(cls, reading: Reading, weight: float, own: Container[int]) -> "Tally":
        """`own` has the numbers of the documents that count as this record's story."""
        grams, answers = reading.grams, Answers(reading)
        expected = by_formula(reading).chances[:, 0]
        scale = grams.per_kind(answers.held) / (grams.per_kind(expected) + 1e-9)
        expected = expected * np.where(grams.is_bigram, scale[1], scale[0])

        precision = answers.precision.mean(axis=0)
        lift = np.sqrt(precision / (precision.mean() + 0.02))
        lift -= lift.mean()
        section, bins = reading.heading + 1, grams.sentences + 1
        under = np.bincount(section, minlength=bins)[1:]
        lift_under = np.bincount(section, lift, bins)[1:] / np.maximum(under, 1)
        headings = grams.total(np.sign(under))

        columns = [np.ones(len(grams)), answers.held, expected, grams.total(lift) / grams.holders]
        columns += [np.log(grams.count), headings > 0]
        columns += [grams.total(lift_under) / np.maximum(headings, 1)]
        in_story = grams.total(np.array([s.document in own for s in reading.source.sentences])) > 0
        sums = np.vstack([weight * np.array(columns, np.float32), in_story])
        return cls(_slots(grams), sums, weight)

    @classmethod
    def total(cls, tallies: Iterable["Tally"]) -> "Tally":
        """Adds up any number of tallies in bounded memory."""
        parts, pending = [cls(np.zeros(0, np.int32), np.zeros((_COLUMNS, 0), np.float32), 0)], 0
        for tally in tallies:
            parts.append(tally)
            if (pending := pending + len(tally.slots)) > _PENDING:
                parts, pending = [cls._merged(parts)], 0
        return cls._merged(parts)

    @classmethod
    def _merged(cls, parts: Sequence["Tally"]) -> "Tally":
        slots, places = np.unique(np.concatenate([p.slots for p in parts]), return_inverse=True)
        columns = np.hstack([part.sums for part in parts])
        sums = np.array([np.bincount(places, column) for column in columns], np.float32)
        return cls(slots, sums, sum(part.texts for part in parts))

    def without(self, part: "Tally") -> "Tally":
        """This total, less one of the totals that went into it."""
        sums = self.sums.copy()
        sums[:, np.searchsorted(self.slots, part.slots)] -= part.sums
        return Tally(self.slots, sums, self.texts - part.texts)

    def lexicon(self) -> Lexicon:
        """Each mean is shrunk towards zero, the more so the rarer its gram."""
        kept = self.sums[-1] >= FEWEST_STORIES
        sums = np.pad(self.sums[:-1, kept], ((0, 0), (1, 0)))
        texts, held, expected, lift, log_count, headings, lift_under = sums
        knowledge = Knowledge(
            rarity=np.log((self.texts + 2) / (texts + 1)).clip(0) / np.log(self.texts + 2),
            support=np.sqrt(expected.clip(0) / (expected + 2)),
            rate=np.log((held + 1) / (expected + 1)),
            cue=lift / (texts + 10),
            habit=log_count / (texts + 1),
            heads=lift_under / (headings + 5),
        )
        return Lexicon(self.slots[kept], np.column_stack(knowledge).astype(np.float32))


def _slots(grams: Grams) -> np.ndarray:
    """A number for each gram that is the same in every record."""
    words = np.fromiter(map(crc32, map(str.encode, grams.vocabulary)), np.uint64, grams.unigrams)
    hashes = (words[grams.left] * _MIX * grams.is_bigram + words[grams.right]) * _MIX
    return (hashes >> (64 - _BITS)).astype(np.int32)
