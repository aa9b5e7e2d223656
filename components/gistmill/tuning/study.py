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
from gistmill.progress import progress
from gistmill.rouge.measure import Measure
from gistmill.summarizer import Summarizer
from gistmill.tuning.objective import Objective
from gistmill.tuning.space import Space

_DONE = (TrialState.COMPLETE, TrialState.PRUNED)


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


def tune(
    plan: Plan,
    training: Training,
    storage: str | optuna.storages.BaseStorage | None = None,
    name: str | None = None,
    on_trial: Callable[[TrialResult], None] = lambda trial: None,
) -> Tuned:
    """Trains and tunes a method. With a storage and a name, it goes on where that study stopped.

    `on_trial` hears of each trial, those of an earlier call too.
    """
    method = get_method(plan.method)
    objective = Objective(method, training, plan.measure)
    space = Space(method, plan.fixed, plan.length, objective.sources)
    study = _open_study(storage, name)
    wanted = 1 if space.is_empty else plan.trials
    starts = space.starts()
    done = study.get_trials(deepcopy=False, states=_DONE)[:wanted]
    for number, trial in enumerate(done):
        on_trial(_result(number, trial))
    with progress(f"Tuning {plan.method}", wanted, len(done)) as advance:
        for number in range(len(done), wanted):
            # A seed for each trial makes a resumed study the same as an unbroken one.
            seed = (training.seed * 100_003 + number) % 2**32
            study.sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=len(starts) + 8)
            if number < len(starts) and not study.get_trials(states=[TrialState.WAITING]):
                study.enqueue_trial(starts[number])
            done.append(_run_trial(study, space, objective, plan.measure, training))
            on_trial(_result(number, done[-1]))
            advance(1)
    results = [_result(number, trial) for number, trial in enumerate(done)]
    chosen = results[_choose(done, len(starts))]
    fitted = objective.fitted(chosen.params, training.report)
    return Tuned(Summarizer(plan.method, fitted, chosen.length), results, chosen.number)


def _open_study(
    storage: str | optuna.storages.BaseStorage | None, name: str | None
) -> optuna.Study:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(
        storage=storage,
        study_name=name,
        direction="maximize",
        pruner=optuna.pruners.MedianPruner(n_startup_trials=1, n_warmup_steps=1),
        load_if_exists=True,
    )
    for trial in study.get_trials(deepcopy=False, states=[TrialState.RUNNING]):
        study.tell(trial.number, state=TrialState.FAIL)  # its process was killed
    return study


def _run_trial(
    study: optuna.Study, space: Space, objective: Objective, measure: Measure, training: Training
) -> FrozenTrial:
    trial = study.ask()
    params, length = space.suggest(trial)
    setup = {"params": params, "length": asdict(length) if length else None}

    def report(step: int, metrics: Mapping[str, float]) -> None:
        training.report(step, metrics)
        if "validation_loss" in metrics:
            trial.report(-metrics["validation_loss"], step)
            if trial.should_prune():
                raise optuna.TrialPruned

    try:
        scores = objective.scores(params, length, report)
    except optuna.TrialPruned:
        trial.set_user_attr("result", setup | {"scores": {}})
        return study.tell(trial, state=TrialState.PRUNED)
    means, values = measure.means(scores), measure.value(scores).round(2).tolist()
    trial.set_user_attr("result", setup | {"scores": means, "values": values})
    return study.tell(trial, means["objective"])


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
