"""Scores and times one model on some records."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

import numpy as np

from gistmill.hashing import digest
from gistmill.length import Length
from gistmill.record import Record
from gistmill.rouge.measure import Measure
from gistmill.runtime.caching import bypass_caches
from gistmill.stories.scores import story_interval, story_means
from gistmill.summarizer import Summarizer
from gistmill.summary import Summary
from gistmill_registry.versions.loading import LoadedModel

_BATCH = 256  # records
_TIMED_BATCH = 16
_TIMED_SECONDS = 0.25  # further batches are timed until this has passed


@dataclass(frozen=True)
class Evaluation:
    """One model's summaries of some records, with their scores and its speed."""

    label: str  # how messages name the model
    records: Sequence[Record]
    summaries: list[Summary | Exception]  # of each record
    scores: np.ndarray  # records × metrics
    milliseconds: float  # for a record that is in no cache, on average
    measure: Measure

    @cached_property
    def objectives(self) -> np.ndarray:
        """Each record's objective."""
        return self.measure.value(self.scores)

    @cached_property
    def story_keys(self) -> list[str]:
        """Each record's `story_key`."""
        return [record.story_key for record in self.records]

    @cached_property
    def story_objectives(self) -> np.ndarray:
        """(stories,): the mean objective of each story's records."""
        return story_means(self.objectives, self.story_keys)

    @property
    def stories(self) -> int:
        return len(self.story_objectives)

    @property
    def test_set(self) -> str:
        """A short hash of the records and the measure. Scores compare only if it is the same."""
        record_keys = sorted(digest(r.text_key, r.query, r.references) for r in self.records)
        return digest(record_keys, vars(self.measure))[:6]

    @cached_property
    def means(self) -> dict[str, float]:
        """The mean of each metric, and of the objective. Each story counts once."""
        return self.measure.means(story_means(self.scores, self.story_keys))

    @cached_property
    def interval(self) -> list[float]:
        """The 95% confidence interval of the mean objective."""
        return story_interval(self.story_objectives)

    def to_json(self) -> dict[str, object]:
        return {
            "model": self.label,
            **{metric: round(mean, 2) for metric, mean in self.means.items()},
            "interval": self.interval,
            "stories": self.stories,
            "milliseconds": round(self.milliseconds, 2),
        }


def evaluate(
    model: LoadedModel, records: Sequence[Record], measure: Measure, length: Length | None = None
) -> Evaluation:
    """Scores the model at `length`, or else at its own. A record that it fails on scores 0."""
    summaries: list[Summary | Exception] = []
    for first in range(0, len(records), _BATCH):
        summaries += model.summarizer.summarize_records(records[first : first + _BATCH], length)
    # Timed afterwards, so that imports and loading on first use don't count.
    milliseconds = _milliseconds(model.summarizer, records, length)
    texts = ["" if isinstance(summary, Exception) else summary for summary in summaries]
    scores = measure.score(records, texts)
    return Evaluation(model.label, records, summaries, scores, milliseconds, measure)


def _milliseconds(
    summarizer: Summarizer, records: Sequence[Record], length: Length | None
) -> float:
    """Times a sample without the caches. Each of its batches spans the records' sizes evenly."""
    distinct = {record.documents: record for record in records}  # copies in a batch share work
    by_size = sorted(distinct.values(), key=lambda record: sum(map(len, record.documents)))
    stride = math.ceil(len(by_size) / _TIMED_BATCH)
    means, deadline = [], time.perf_counter() + _TIMED_SECONDS
    # The middle offsets come first, as their batches are the most typical.
    for offset in sorted(range(stride), key=lambda offset: abs(2 * offset + 1 - stride)):
        batch, start = by_size[offset::stride], time.perf_counter()
        with bypass_caches():
            summarizer.summarize_records(batch, length)
        means.append((time.perf_counter() - start) / len(batch))
        if time.perf_counter() >= deadline:
            break
    return 1000 * median(means or [0])  # a pause for garbage collection spoils only one batch
