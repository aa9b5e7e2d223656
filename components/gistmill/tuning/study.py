"""One method's Optuna study: seeded and resumable. A gain within noise is not chosen."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import optuna
from optuna.trial import FrozenTrial, TrialState

from gistmill.length import Length
from gistmill.methods import get_method
from gistmill.methods.base import Training
from gistmill.parameters import Params
from gistmill.rouge.measure import Measure
from gistmill.runtime.progress import progress
from gistmill.stories.scores import story_means
from gistmill.summarizer import Summarizer
from gistmill.tuning.objective import Objective
from gistmill.tuning.slots import (
    FixedSampler,
    Storage,
    claim_slot,
    finished_trials,
    has_free_slot,
    open_study,
)
from gistmill.tuning.space import SearchSpace

_RANDOM_TRIALS = 8  # after the default trials, before TPE takes over


@dataclass(frozen=True)
class Plan:
    """What to tune. With the data and the code, it decides the result.

    Args:
        method: The method's name.
        trials: How many trials the study should have in all.
        fixed: Values of parameters that are set, not searched.
        length: The summaries' length. It is searched if None.
        measure: The ROUGE that is maximized.
    """

    method: str
    trials: int = 60
    fixed: Params = field(default_factory=dict)
    length: Length | None = None
    measure: Measure = field(default_factory=Measure)


@dataclass(frozen=True)
class TrialResult:
    """What one trial tried, and its mean scores."""

    number: int
    params: dict[str, Any]
    length: Length | None
    scores: dict[str, float]  # empty if it was pruned


@dataclass(frozen=True)
class Tuned:
    """The result of `tune`."""

    summarizer: Summarizer
    trials: list[TrialResult]
    chosen: int  # the number of the trial that made the summarizer
    study: optuna.Study


def tune(
    plan: Plan,
    training: Training,
    storage: Storage = None,
    name: str | None = None,
    on_trial: Callable[[TrialResult], None] = lambda trial: None,
    shared: bool = False,
) -> Tuned:
    """Trains and tunes a method. With a storage and a name, it goes on where that study stopped.

    Args:
        plan: The method, and what to search.
        training: The texts. Trials are scored on `validation`, topped up from `train` if small.
        storage: Optuna's storage or its URL. None keeps the study in memory.
        name: The study's name there.
        on_trial: Called once with each trial, even one that an earlier call or another process ran.
        shared: Whether other processes may be running trials of this study.

    Example:
        >>> tuned = tune(Plan("lexrank", trials=20), Training(train, validation))
        >>> tuned.summarizer.summarize(text)
    """
    search = Search(plan, training, open_study(storage, name, shared))
    done = search.run(on_trial)
    results = [_result(slot, trial) for slot, trial in enumerate(done)]
    chosen = results[_choose(done, len(search.default_trials))]
    fitted = search.objective.fitted(chosen.params, training.report)
    drop = search.objective.sources[0].drop  # the patterns that the texts were split with
    summarizer = Summarizer(plan.method, fitted, chosen.length, drop=drop)
    return Tuned(summarizer, results, chosen.number, search.study)


class Search:
    """Runs a study's trials. Several processes may each run one on the same study."""

    def __init__(self, plan: Plan, training: Training, study: optuna.Study) -> None:
        method = get_method(plan.method)
        self.plan, self.training, self.study = plan, training, study
        self.objective = Objective(method, training, plan.measure)
        self.story_keys = [source.record.story_key for source in self.objective.sources]
        self.space = SearchSpace(method, plan.fixed, plan.length, self.objective.sources)
        self.default_trials = self.space.default_trials()

    def run(self, on_trial: Callable[[TrialResult], None]) -> list[FrozenTrial]:
        """Runs trials until the study has all that are wanted, and returns them."""
        wanted = 1 if self.space.is_empty else self.plan.trials
        reported: set[int] = set()
        with progress(f"Tuning {self.plan.method}", wanted) as advance:
            while True:
                done = finished_trials(self.study, wanted)
                for slot in sorted(done.keys() - reported):
                    on_trial(_result(slot, done[slot]))
                    reported.add(slot)
                    advance(1)
                if len(done) == wanted:
                    return list(done.values())
                if has_free_slot(self.study, wanted):
                    self.study.optimize(self._trial, n_trials=1)

    def _trial(self, trial: optuna.Trial) -> float:
        slot = claim_slot(trial)
        self.study.sampler = self._sampler(slot)
        params, length = self.space.suggest(trial)
        setup = {"params": params, "length": asdict(length) if length else None}

        def report(step: int, metrics: Mapping[str, float]) -> None:
            self.training.report(step, metrics)
            if "validation_loss" in metrics and self._trains_new_model(params):
                trial.report(-metrics["validation_loss"], step)
                # The default trials are what the others are measured against.
                if slot >= len(self.default_trials) and trial.should_prune():
                    trial.set_user_attr("result", setup | {"scores": {}})
                    raise optuna.TrialPruned

        scores = story_means(self.objective.scores(params, length, report), self.story_keys)
        measure = self.plan.measure
        means, values = measure.means(scores), measure.value(scores).round(2).tolist()
        trial.set_user_attr("result", setup | {"scores": means, "values": values})
        return means["objective"]

    def _sampler(self, slot: int) -> optuna.samplers.BaseSampler:
        if slot < len(self.default_trials):
            return FixedSampler(self.default_trials[slot])
        # A seed for each slot makes a resumed study the same as an unbroken one.
        seed = (self.training.seed * 100_003 + slot) % 2**32
        startup_trials = len(self.default_trials) + _RANDOM_TRIALS
        return optuna.samplers.TPESampler(seed=seed, n_startup_trials=startup_trials)

    def _trains_new_model(self, params: Params) -> bool:
        """False for a refit of an earlier trial's model, whose loss differs only by rounding."""
        done = self.study.get_trials(deepcopy=False, states=[TrialState.COMPLETE])
        known = {self.objective.fit_key(trial.user_attrs["result"]["params"]) for trial in done}
        return self.objective.fit_key(params) not in known


def _result(number: int, trial: FrozenTrial) -> TrialResult:
    result = trial.user_attrs["result"]
    length = Length(**result["length"]) if result["length"] else None
    return TrialResult(number, result["params"], length, result["scores"])


def _choose(trials: list[FrozenTrial], default_trials: int) -> int:
    """The best trial's index if it beats the best default trial by a standard error, or else that.

    The first `default_trials` trials have the defaults. Gains are paired by story.
    """
    values = {
        number: np.array(trial.user_attrs["result"]["values"])
        for number, trial in enumerate(trials)
        if trial.state == TrialState.COMPLETE
    }
    ranked = sorted(values, key=lambda number: -values[number].mean())
    best, default = ranked[0], next(number for number in ranked if number < default_trials)
    gains = values[best] - values[default]
    return best if gains.mean() > gains.std() / np.sqrt(len(gains)) else default
