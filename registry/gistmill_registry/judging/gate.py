"""The gate: decides between two models by scoring both, now, on records that neither has seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gistmill.record import Record
from gistmill.rouge.bootstrap import resampled_means
from gistmill_registry.judging.evaluation import Evaluation, evaluate
from gistmill_registry.judging.rules import Rules
from gistmill_registry.versions.loading import LoadedModel

# What a challenger's rival is. It must clearly beat a champion or another version. Before there is
# a champion it meets the baseline, and need only not be clearly worse.
RivalRole = Literal["champion", "version", "baseline"]


@dataclass(frozen=True)
class Verdict:
    passed: bool
    reason: str
    challenger: Evaluation | None = None  # None if the model wasn't scored
    rival: Evaluation | None = None

    @property
    def evaluations(self) -> list[Evaluation]:
        return [each for each in (self.challenger, self.rival) if each]


def judge(
    challenger: LoadedModel,
    rival: LoadedModel,
    test: Sequence[Record],
    rules: Rules,
    role: RivalRole = "champion",
) -> Verdict:
    """Whether the challenger should replace its rival, and why."""
    seen = challenger.seen | rival.seen
    unseen = [(record, key) for record in test if (key := record.text_key) not in seen]
    records, keys = [record for record, _ in unseen], np.array([key for _, key in unseen])
    if not records:
        return Verdict(role == "baseline", "No test text is new to both models. Add test data.")
    ours, theirs = (evaluate(m, records, rules.measure, rules.length) for m in (challenger, rival))
    gains, texts = ours.objectives - theirs.objectives, len(set(keys))
    low, high = _bounds(gains, keys, rules)
    sure = f"with {rules.confidence:.0%} confidence"
    gain = f": {gains.mean():+.2f}"
    clear_loss = f"{gain}, which is clearly worse (at most {high:+.2f} {sure})"

    if rules.max_milliseconds and ours.milliseconds > rules.max_milliseconds:
        speed = f"{ours.milliseconds:.3g} ms a record, and the cap is {rules.max_milliseconds:g}"
        passed, finding = False, f"{gain}, but it takes {speed}"
    elif role == "baseline" and high < 0:
        passed, finding = False, clear_loss
    elif role == "baseline":
        standing = "clearly better" if low > 0 else "not clearly worse"
        passed, finding = True, f"{gain}, which is {standing}"
    elif texts < rules.min_texts:
        needed = f"{rules.min_texts} texts that neither has seen"
        passed, finding = False, f"{gain}, but a verdict needs {needed}"
    elif low <= rules.margin + 1e-9:
        outcome = ", so the champion stays" if role == "champion" else ""
        unclear = f". {_why_no_win(float(gains.mean()), low, rules.margin)}{outcome}"
        passed, finding = False, clear_loss if high < 0 else unclear
    elif worse := _worse_language(gains, keys, records, rules):
        passed, finding = False, f"{gain}, but it is clearly worse in {worse}"
    else:
        passed, finding = True, f"{gain}, a clear win (at least {low:+.2f} {sure})"
    reason = (
        f"{_with_method(challenger)} scored {ours.objectives.mean():.2f} against "
        f"{theirs.objectives.mean():.2f} for {_with_method(rival)} on {texts} test texts{finding}."
    )
    return Verdict(passed, reason, ours, theirs)


def _why_no_win(gain: float, lower_bound: float, margin: float) -> str:
    if round(gain, 2) <= 0:
        return "That is no gain"
    if lower_bound > 0 and margin > 0:
        return f"The gain of {gain:.2f} is not clearly above the margin of {margin:g}"
    return f"The gain of {gain:.2f} could be chance"


def _with_method(model: LoadedModel) -> str:
    method = model.summarizer.method_name
    return model.label if model.label == method else f"{model.label} ({method})"


def _bounds(gains: np.ndarray, keys: np.ndarray, rules: Rules) -> tuple[float, float]:
    """One-sided lower and upper confidence bounds of the mean gain, by a bootstrap over texts."""
    means = resampled_means(gains, keys.tolist(), rules.seed)
    low, high = np.quantile(means, [1 - rules.confidence, rules.confidence])
    return float(low), float(high)


def _worse_language(
    gains: np.ndarray, keys: np.ndarray, records: Sequence[Record], rules: Rules
) -> str | None:
    """A language in which the challenger is clearly worse, with its loss, if there is one."""
    languages = np.array([record.language or "" for record in records])
    for language in np.unique(languages):
        within = languages == language
        enough = len(set(keys[within])) >= rules.min_texts
        if enough and _bounds(gains[within], keys[within], rules)[1] < 0:
            return f"{language} ({gains[within].mean():+.2f})"
    return None
