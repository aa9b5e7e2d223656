"""Numbers a study's trials so that any number of processes can fill it, and none repeats work.

A study has one slot for each trial that is wanted. A trial that fails gives its slot back.
"""

import time
from itertools import count
from typing import Any
from warnings import catch_warnings

import optuna
from optuna.storages import BaseStorage, fail_stale_trials
from optuna.trial import FrozenTrial, TrialState

Storage = str | BaseStorage | None

_SLOT = "slot"
_DONE = (TrialState.COMPLETE, TrialState.PRUNED)
_POLL_SECONDS = 0.5


def open_study(storage: Storage, name: str | None, shared: bool = False) -> optuna.Study:
    """Creates or resumes a study.

    Args:
        storage: Optuna's storage or its URL. None keeps the study in memory.
        name: The study's name there.
        shared: Whether other processes work on it. If not, a trial that is still running was
            killed, and is marked as failed. If so, heartbeats show which were killed.
    """
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(
        storage=storage,
        study_name=name,
        direction="maximize",
        pruner=optuna.pruners.MedianPruner(n_startup_trials=1, n_warmup_steps=1),
        load_if_exists=True,
    )
    if not shared:
        for trial in _running(study):
            study.tell(trial.number, state=TrialState.FAIL, skip_if_finished=True)
    return study


def finished_trials(study: optuna.Study, wanted: int) -> dict[int, FrozenTrial]:
    """The finished trials, by slot."""
    done = {t.user_attrs[_SLOT]: t for t in study.get_trials(deepcopy=False, states=_DONE)}
    return {slot: done[slot] for slot in range(wanted) if slot in done}


def has_free_slot(study: optuna.Study, wanted: int) -> bool:
    """Whether a slot is free. If others hold all that are left, it waits a moment for them."""
    if len(finished_trials(study, wanted)) + len(_running(study)) < wanted:
        return True
    _wait(study)
    return False


def claim_slot(trial: optuna.Trial) -> int:
    """The lowest free slot. Earlier trials choose first, so no two take the same."""
    while True:
        trials = trial.study.get_trials(deepcopy=False, states=(*_DONE, TrialState.RUNNING))
        earlier = [other for other in trials if other.number < trial.number]
        if all(_SLOT in other.user_attrs for other in earlier):
            break
        _wait(trial.study)
    taken = {other.user_attrs[_SLOT] for other in earlier}
    slot = next(slot for slot in count() if slot not in taken)
    trial.set_user_attr(_SLOT, slot)
    return slot


class FixedSampler(optuna.samplers.RandomSampler):
    """Gives the values of a default trial."""

    def __init__(self, values: dict[str, Any]) -> None:
        super().__init__()
        self._values = values

    def sample_independent(
        self, study: Any, trial: Any, param_name: str, param_distribution: Any
    ) -> Any:
        return self._values[param_name]


def _running(study: optuna.Study) -> list[FrozenTrial]:
    return study.get_trials(deepcopy=False, states=[TrialState.RUNNING])


def _wait(study: optuna.Study) -> None:
    with catch_warnings(action="ignore", category=optuna.exceptions.ExperimentalWarning):
        fail_stale_trials(study)
    time.sleep(_POLL_SECONDS)
