"""One method's Optuna study: seeded, resumable, and wary of small wins."""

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
from gistmill.summarizer import Summarizer
from gistmill.tuning.objective import Objective
from gistmill.tuning.slots import Fixed, Storage, claim, filled, has_room, open_study
from gistmill.tuning.space import Space


@dataclass(frozen=True)
class Plan:
    """What to tune. With the data and the code, it decides the result."""

    method: str
    trials: int = 60
    fixed: Params = field(default_factory=dict)  # parameters that are set, not searched
    length: Length | None = None  # searched when None
    measure: Measure = field(default_factory=Measure)


@dataclass(frozen=True)
class TrialResult:
    number: int
    params: dict[str, Any]
    length: Length | None
    scores: dict[str, float]  # empty if it was pruned


@dataclass(frozen=True)
class Tuned:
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

    `on_trial` hears of each trial once, also of those that an earlier call or another process ran.
    """
    search = Search(plan, training, open_study(storage, name, shared))
    done = search.run(on_trial)
    results = [_result(slot, trial) for slot, trial in enumerate(done)]
    chosen = results[_choose(done, len(search.starts))]
    fitted = search.objective.fitted(chosen.params, training.report)
    summarizer = Summarizer(plan.method, fitted, chosen.length)
    return Tuned(summarizer, results, chosen.number, search.study)


class Search:
    def __init__(self, plan: Plan, training: Training, study: optuna.Study) -> None:
        method = get_method(plan.method)
        self.plan, self.training, self.study = plan, training, study
        self.objective = Objective(method, training, plan.measure)
        self.space = Space(method, plan.fixed, plan.length, self.objective.sources)
        self.starts = self.space.starts()

    def run(self, on_trial: Callable[[TrialResult], None]) -> list[FrozenTrial]:
        """Runs trials until the study has all that are wanted, and returns them."""
        wanted = 1 if self.space.is_empty else self.plan.trials
        heard: set[int] = set()
        with progress(f"Tuning {self.plan.method}", wanted) as advance:
            while True:
                done = filled(self.study, wanted)
                for slot in sorted(done.keys() - heard):
                    on_trial(_result(slot, done[slot]))
                    heard.add(slot)
                    advance(1)
                if len(done) == wanted:
                    return list(done.values())
                if has_room(self.study, wanted):
                    self.study.optimize(self._trial, n_trials=1)

    def _trial(self, trial: optuna.Trial) -> float:
        slot = claim(trial)
        # A seed for each slot makes a resumed study the same as an unbroken one.
        seed = (self.training.seed * 100_003 + slot) % 2**32
        self.study.sampler = (
            Fixed(self.starts[slot])
            if slot < len(self.starts)
            else optuna.samplers.TPESampler(seed=seed, n_startup_trials=len(self.starts) + 8)
        )
        params, length = self.space.suggest(trial)
        setup = {"params": params, "length": asdict(length) if length else None}

        def report(step: int, metrics: Mapping[str, float]) -> None:
            self.training.report(step, metrics)
            if "validation_loss" in metrics and self._trains_anew(params):
                trial.report(-metrics["validation_loss"], step)
                # The starting trials are what the others are measured against.
                if slot >= len(self.starts) and trial.should_prune():
                    trial.set_user_attr("result", setup | {"scores": {}})
                    raise optuna.TrialPruned

        scores, measure = self.objective.scores(params, length, report), self.plan.measure
        means, values = measure.means(scores), measure.value(scores).round(2).tolist()
        trial.set_user_attr("result", setup | {"scores": means, "values": values})
        return means["objective"]

    def _trains_anew(self, params: Params) -> bool:
        """False for a refit of an earlier trial's model, whose loss differs only by rounding."""
        done = self.study.get_trials(deepcopy=False, states=[TrialState.COMPLETE])
        known = {self.objective.fit_key(trial.user_attrs["result"]["params"]) for trial in done}
        return self.objective.fit_key(params) not in known


def _result(number: int, trial: FrozenTrial) -> TrialResult:
    result = trial.user_attrs["result"]
    length = Length(**result["length"]) if result["length"] else None
    return TrialResult(number, result["params"], length, result["scores"])


def _choose(trials: list[FrozenTrial], starts: int) -> int:
    """The best trial if it beats the best of the defaults by a standard error, or else that one."""
    values = {
        number: np.array(trial.user_attrs["result"]["values"])
        for number, trial in enumerate(trials)
        if trial.state == TrialState.COMPLETE
    }
    ranked = sorted(values, key=lambda number: -values[number].mean())
    best, default = ranked[0], next(number for number in ranked if number < starts)
    gains = values[best] - values[default]
    return best if gains.mean() > gains.std() / np.sqrt(len(gains)) else default
