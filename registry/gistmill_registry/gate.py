"""Decides between two models by scoring both, now, on the same unseen records."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median

import numpy as np

from gistmill.length import Length
from gistmill.record import Record
from gistmill.rouge.bootstrap import interval, resampled_means
from gistmill.rouge.measure import Measure
from gistmill.runtime.caching import bypass_caches
from gistmill.summary import Summary
from gistmill_registry.packaging import Package

_BATCH = 256
_TIMED_BATCH = 16
_TIMED_SECONDS = 0.25  # further batches are timed until this has passed


@dataclass(frozen=True)
class Rules:
    margin: float = 0.0
    confidence: float = 0.95
    min_texts: int = 20
    max_milliseconds: float | None = None
    seed: int = 0
    measure: Measure = field(default_factory=Measure)
    length: Length | None = None  # for both models; by default each uses its own


@dataclass(frozen=True)
class Showing:
    """How one model did."""

    label: str
    records: Sequence[Record]
    summaries: list[Summary | Exception]
    scores: np.ndarray  # records × metrics
    milliseconds: float  # for a record that no cache knows, on average
    measure: Measure

    @cached_property
    def values(self) -> np.ndarray:
        """Each record's objective."""
        return self.measure.value(self.scores)

    @cached_property
    def means(self) -> dict[str, float]:
        return self.measure.means(self.scores)

    @cached_property
    def interval(self) -> list[float]:
        """Of the mean objective, at 95%."""
        keys = [record.text_key for record in self.records]
        return [round(end, 2) for end in interval(self.values, keys)]


@dataclass(frozen=True)
class Verdict:
    passed: bool
    reason: str
    challenger: Showing | None = None
    rival: Showing | None = None


def show(package: Package, records: Sequence[Record], rules: Rules) -> Showing:
    """Scores a model. A record that it fails on scores 0."""
    summarize = package.summarizer.summarize_records
    summaries: list[Summary | Exception] = []
    for first in range(0, len(records), _BATCH):
        summaries += summarize(records[first : first + _BATCH], rules.length)
    milliseconds = _milliseconds(package, records, rules)  # once all that is lazy has loaded
    texts = ["" if isinstance(summary, Exception) else summary for summary in summaries]
    scores = rules.measure.score(records, texts)
    return Showing(package.label, records, summaries, scores, milliseconds, rules.measure)


def _milliseconds(package: Package, records: Sequence[Record], rules: Rules) -> float:
    """Times a sample without the caches. Each of its batches spans the records' sizes evenly."""
    distinct = {record.documents: record for record in records}  # copies in a batch share work
    by_size = sorted(distinct.values(), key=lambda record: sum(map(len, record.documents)))
    stride = math.ceil(len(by_size) / _TIMED_BATCH)
    means, deadline = [], time.perf_counter() + _TIMED_SECONDS
    # The middle offsets come first, as their batches are the most typical.
    for offset in sorted(range(stride), key=lambda offset: abs(2 * offset + 1 - stride)):
        batch, start = by_size[offset::stride], time.perf_counter()
        with bypass_caches():
            package.summarizer.summarize_records(batch, rules.length)
        means.append((time.perf_counter() - start) / len(batch))
        if time.perf_counter() >= deadline:
            break
    return 1000 * median(means or [0])  # a pause for garbage collection spoils only one batch


def judge(
    challenger: Package,
    rival: Package,
    test: Sequence[Record],
    rules: Rules,
    *,
    floor: bool = False,
) -> Verdict:
    """The challenger must clearly beat a champion, but need only not clearly lose to a `floor`."""
    seen = challenger.seen | rival.seen
    unseen = [(record, key) for record in test if (key := record.text_key) not in seen]
    records, keys = [record for record, _ in unseen], np.array([key for _, key in unseen])
    texts = len(set(keys))
    if not records:
        return Verdict(floor, "No test text is new to both models. Add test data.")
    ours, theirs = show(challenger, records, rules), show(rival, records, rules)
    gains = ours.values - theirs.values
    low, high = _bounds(gains, keys, rules)
    sure = f"with {rules.confidence:.0%} confidence"
    lost = f"which is clearly worse (at most {high:+.2f} {sure})"

    if rules.max_milliseconds and ours.milliseconds > rules.max_milliseconds:
        cap = f"the cap is {rules.max_milliseconds:g}"
        passed, finding = False, f"but it takes {ours.milliseconds:.3g} ms a record, and {cap}"
    elif floor and high < 0:
        passed, finding = False, lost
    elif floor:
        passed, finding = True, "which is " + ("clearly better" if low > 0 else "not clearly worse")
    elif texts < rules.min_texts:
        needed = f"{rules.min_texts} texts that neither has seen"
        passed, finding = False, f"but a verdict needs {needed}"
    elif low <= rules.margin + 1e-9:
        short = f"at least {low:+.2f} {sure}; it needs over {rules.margin:g}"
        passed, finding = False, lost if high < 0 else f"which is no clear win ({short})"
    elif worse := _worse_language(gains, keys, records, rules):
        passed, finding = False, f"but it is clearly worse in {worse}"
    else:
        passed, finding = True, f"a clear win (at least {low:+.2f} {sure})"
    reason = (
        f"{_named(challenger)} scored {ours.values.mean():.2f} against {theirs.values.mean():.2f} "
        f"for {_named(rival)} on {texts} test texts: {gains.mean():+.2f}, {finding}."
    )
    return Verdict(passed, reason, ours, theirs)


def _named(package: Package) -> str:
    method = package.summarizer.method_name
    return package.label if package.label == method else f"{package.label} ({method})"


def _bounds(gains: np.ndarray, keys: np.ndarray, rules: Rules) -> tuple[float, float]:
    """The mean gain is at least the first, and at most the second, each with the confidence."""
    means = resampled_means(gains, keys.tolist(), rules.seed)
    low, high = np.quantile(means, [1 - rules.confidence, rules.confidence])
    return float(low), float(high)


def _worse_language(
    gains: np.ndarray, keys: np.ndarray, records: Sequence[Record], rules: Rules
) -> str | None:
    languages = np.array([record.language or "" for record in records])
    for language in np.unique(languages):
        within = languages == language
        enough = len(set(keys[within])) >= rules.min_texts
        if enough and _bounds(gains[within], keys[within], rules)[1] < 0:
            return f"{language} ({gains[within].mean():+.2f})"
    return None
