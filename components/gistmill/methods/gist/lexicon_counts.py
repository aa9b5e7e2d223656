"""Builds the lexicon from counts over the training texts."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gistmill.methods.gist.facts import TextFacts
from gistmill.methods.gist.forecast import FIRST
from gistmill.methods.gist.formula import formula_forecast
from gistmill.methods.gist.grams import BIGRAMS, UNIGRAMS
from gistmill.methods.gist.lexicon import GramStatistics, Lexicon, gram_hashes
from gistmill.methods.gist.targets import Targets
from gistmill.methods.privacy import MIN_STORIES

_MOST_UNMERGED = 1_000_000  # hashes that wait to be added to the total


class _Sums(NamedTuple):
    """For each gram, sums over the texts that hold it."""

    texts: np.ndarray
    in_reference: np.ndarray
    expected: np.ndarray  # what the untrained formula expects `in_reference` to be
    lift: np.ndarray  # the mean `_lift` of its sentences
    log_count: np.ndarray
    in_heading: np.ndarray
    section_lift: np.ndarray  # the mean `_lift` of the sections whose heading holds it
    stories: np.ndarray  # as methods/privacy.py counts them


@dataclass(frozen=True)
class LexiconCounts:
    """Counts that can be added and subtracted, so that a fold is easily left out."""

    hashes: np.ndarray
    sums: np.ndarray  # _Sums × hashes
    text_count: float

    @classmethod
    def of(cls, facts: TextFacts, weight: float, own_documents: Container[int]) -> "LexiconCounts":
        """The counts of one record, which counts as `weight` texts.

        `own_documents` has the numbers of the documents that count as this record's story.
        """
        grams, targets = facts.grams, Targets(facts)
        lift = _lift(targets)
        is_heading, section_lift = _sections(facts, lift)
        headings = grams.sum_by_gram(is_heading)
        is_own = np.array([s.document in own_documents for s in facts.source.sentences])
        sums = _Sums(
            texts=np.ones(len(grams)),
            in_reference=targets.in_reference,
            expected=_expected_in_reference(facts, targets),
            lift=grams.sum_by_gram(lift) / grams.sentence_frequency,
            log_count=np.log(grams.counts),
            in_heading=headings > 0,
            section_lift=grams.sum_by_gram(section_lift) / np.maximum(headings, 1),
            stories=grams.sum_by_gram(is_own) > 0,
        )
        weights = [[1 if name == "stories" else weight] for name in _Sums._fields]
        table = np.array(sums, np.float32) * np.array(weights, np.float32)
        return cls(gram_hashes(grams), table, weight)

    @classmethod
    def total(cls, parts: Iterable["LexiconCounts"]) -> "LexiconCounts":
        """Adds up any number of `parts` in bounded memory."""
        nothing = cls(np.zeros(0, np.int32), np.zeros((len(_Sums._fields), 0), np.float32), 0)
        pending, unmerged = [nothing], 0
        for part in parts:
            pending.append(part)
            if (unmerged := unmerged + len(part.hashes)) > _MOST_UNMERGED:
                pending, unmerged = [cls._merged(pending)], 0
        return cls._merged(pending)

    @classmethod
    def _merged(cls, parts: Sequence["LexiconCounts"]) -> "LexiconCounts":
        hashes, columns = np.unique(np.concatenate([p.hashes for p in parts]), return_inverse=True)
        sums = [np.bincount(columns, row) for row in np.hstack([part.sums for part in parts])]
        return cls(hashes, np.array(sums, np.float32), sum(part.text_count for part in parts))

    def without(self, part: "LexiconCounts") -> "LexiconCounts":
        """This total, less `part`, which is one of the totals that went into it."""
        sums = self.sums.copy()
        sums[:, np.searchsorted(self.hashes, part.hashes)] -= part.sums
        return LexiconCounts(self.hashes, sums, self.text_count - part.text_count)

    def lexicon(self) -> Lexicon:
        """Each mean is shrunk towards zero, the more so the rarer its gram."""
        kept = _Sums(*self.sums).stories >= MIN_STORIES
        sums = _Sums(*np.pad(self.sums[:, kept], ((0, 0), (1, 0))))  # zeros for an unknown gram
        all_texts = self.text_count + 2
        statistics = GramStatistics(
            idf=np.log(all_texts / (sums.texts + 1)).clip(0) / np.log(all_texts),
            support=np.sqrt(sums.expected.clip(0) / (sums.expected + 2)),
            reference_rate=np.log((sums.in_reference + 1) / (sums.expected + 1)),
            cue_score=sums.lift / (sums.texts + 10),
            usual_log_count=sums.log_count / (sums.texts + 1),
            heading_score=sums.section_lift / (sums.in_heading + 5),
        )
        return Lexicon(self.hashes[kept], np.column_stack(statistics).astype(np.float32))


def _expected_in_reference(facts: TextFacts, targets: Targets) -> np.ndarray:
    """For each gram, the formula's chance, scaled so that each kind adds up to the true total."""
    grams, chances = facts.grams, formula_forecast(facts).chances[:, FIRST]
    scale = grams.sum_by_kind(targets.in_reference) / (grams.sum_by_kind(chances) + 1e-9)
    return chances * np.where(grams.is_bigram, scale[BIGRAMS], scale[UNIGRAMS])


def _lift(targets: Targets) -> np.ndarray:
    """For each sentence, how far its precision stands above the others'. The mean is 0."""
    precision = targets.precision.mean(axis=0)
    lift = np.sqrt(precision / (precision.mean() + 0.02))
    return lift - lift.mean()


def _sections(facts: TextFacts, lift: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each sentence, whether it is a heading, and if so the mean `lift` of its section."""
    # Bin 0 takes the sentences before the first heading, and is dropped.
    section, bins = facts.heading + 1, len(lift) + 1
    sizes = np.bincount(section, minlength=bins)[1:]
    return sizes > 0, np.bincount(section, lift, bins)[1:] / np.maximum(sizes, 1)
