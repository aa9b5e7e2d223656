"""The gate: decides between two models by scoring both, now, on stories that neither has seen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gistmill.record import Record
from gistmill.stories.scores import slice_means
from gistmill_registry.judging.evaluation import Evaluation, evaluate
from gistmill_registry.judging.permutation import gain_bounds, stories_to_settle
from gistmill_registry.judging.rules import Rules
from gistmill_registry.versions.loading import LoadedModel

# What a challenger's rival is. It must clearly beat a champion or another version. Before there is
# a champion it meets the baseline, and need only not be clearly worse.
RivalRole = Literal["champion", "version", "baseline"]


@dataclass(frozen=True)
class Verdict:
    """Whether a challenger passed the gate, with the reason as a user reads it."""

    passed: bool
    reason: str
    challenger: Evaluation | None = None  # None if the model wasn't scored
    rival: Evaluation | None = None
    unproven: bool = False  # whether it rests on fewer stories than the gate needs
    model_labelled: int = 0  # how many of those stories have a teacher's reference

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
    """Whether the challenger should replace its rival, and why.

    Args:
        challenger: The model that is judged.
        rival: The model that it is compared with.
        test: Records with references. Stories that either model saw are left out.
        rules: What a win takes, and the length at which both are scored.
        role: What the rival is, which decides whether a tie passes.
    """
    if not (unseen := _unseen(test, challenger.seen | rival.seen)):
        reason = "No test text is new to both models, so this one is unproven. Add test data."
        return Verdict(role == "baseline", reason, unproven=True)
    records = prefer_people(unseen, rules)
    models = (replace(m, summarizer=rules.applied_to(m.summarizer)) for m in (challenger, rival))
    ours, theirs = (evaluate(model, records, rules.measure) for model in models)
    passed, finding = _decide(ours, theirs, rules, role)

    reason = (
        f"{_with_method(challenger)} scored {ours.means['objective']:.2f} against "
        f"{theirs.means['objective']:.2f} for {_with_method(rival)} on {ours.stories} test texts"
        f"{finding}."
    )
    unproven = ours.stories < rules.min_texts
    if unproven and role == "baseline":
        reason += f" With fewer than {rules.min_texts} test texts, the model is unproven."
    if labelled := model_labelled_stories(records):
        reason += f" It was judged against a teacher: {labelled} of those texts are model-labelled."
    elif len(records) < len(unseen):
        reason += " Only references by people were used."
    return Verdict(passed, reason, ours, theirs, unproven, labelled)


def _decide(
    ours: Evaluation, theirs: Evaluation, rules: Rules, role: RivalRole
) -> tuple[bool, str]:
    """Whether the challenger passes, and the text that follows "A scored 1 against 2 for B"."""
    gains = ours.story_objectives - theirs.story_objectives
    low, high = gain_bounds(gains, rules.confidence, rules.seed)
    gain = f": {gains.mean():+.2f}"
    confidence = f"with {100 * rules.confidence:g}% confidence"
    clear_loss = f"{gain}, which is clearly worse (at most {high:+.2f} {confidence})"

    if rules.max_milliseconds and ours.milliseconds > rules.max_milliseconds:
        speed = f"{ours.milliseconds:.3g} ms a record, and the cap is {rules.max_milliseconds:g}"
        return False, f"{gain}, but it takes {speed}"
    if role == "baseline":
        if high < 0:
            return False, clear_loss
        finding = "clearly better" if low > 0 else "neither clearly better nor clearly worse"
        return True, f"{gain}, which is {finding}"
    if ours.stories < rules.min_texts:
        return False, f"{gain}, but a verdict needs {rules.min_texts} texts that neither has seen"
    if low <= rules.margin + 1e-9:
        return False, clear_loss if high < 0 else f". {_why_no_win(gains, low, rules, role)}"
    if worse := _worse_language(ours, theirs, rules):
        return False, f"{gain}, but it is clearly worse in {worse}"
    return True, f"{gain}, a clear win (at least {low:+.2f} {confidence})"


def prefer_people(test: Sequence[Record], rules: Rules) -> Sequence[Record]:
    """The records whose references people wrote, if they are enough for a verdict, or else all."""
    by_people = [record for record in test if not record.is_model_labelled]
    return by_people if len({r.story_key for r in by_people}) >= rules.min_texts else test


def model_labelled_stories(records: Sequence[Record]) -> int:
    return len({record.story_key for record in records if record.is_model_labelled})


def _unseen(test: Sequence[Record], seen: frozenset[str]) -> list[Record]:
    """The records of the stories that have no text among `seen`."""
    known = {r.story_key for r in test if not seen.isdisjoint((r.text_key, *r.copies))}
    return [record for record in test if record.story_key not in known]


def _why_no_win(gains: np.ndarray, lower_bound: float, rules: Rules, role: RivalRole) -> str:
    """For a result that is no clear loss either, with the size of test that would settle it."""
    gain, margin = float(gains.mean()), rules.margin
    if round(gain, 2) <= 0:
        text = "That is no gain"
    elif lower_bound > 0 and margin > 0:
        text = f"The gain of {gain:.2f} is not clearly above the margin of {margin:g}"
    else:
        text = f"The gain of {gain:.2f} could be chance"
    if role == "champion":
        text += ", so the champion stays"
    if round(gain - max(margin, 0), 2) > 0:
        needed = stories_to_settle(gains, margin, rules.confidence)
        text += f". About {needed:,} test texts would settle it"
    return text


def _with_method(model: LoadedModel) -> str:
    method = model.summarizer.method_name
    return model.label if model.label == method else f"{model.label} ({method})"


def _worse_language(ours: Evaluation, theirs: Evaluation, rules: Rules) -> str | None:
    """A language in which the challenger is clearly worse, with its loss, if there is one."""
    languages = [record.language for record in ours.records]
    by_language = slice_means(ours.objectives - theirs.objectives, ours.story_keys, languages)
    for language, gains in by_language.items():
        if len(gains) < rules.min_texts:
            continue
        _, high = gain_bounds(gains, rules.confidence, rules.seed)
        if high < 0:
            return f"{language} ({gains.mean():+.2f})"
    return None
