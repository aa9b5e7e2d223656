import optuna
import pytest

from gistmill.length import Length
from gistmill.methods.base import Training
from gistmill.methods.fuzzy import Fuzzy
from gistmill.parameters import Choice
from gistmill.rouge.measure import Measure
from gistmill.tuning import study
from gistmill.tuning.objective import Objective
from gistmill.tuning.study import Plan, tune
from stories import sources


@pytest.fixture(scope="module")
def training():
    return Training(sources(20, key_at=3), sources(10, key_at=3, start=100), seed=7)


def test_tuning_finds_the_key_sentence(training):
    tuned = tune(Plan("fuzzy", trials=30), training)
    unseen = sources(10, key_at=3, start=500)
    assert tuned.summarizer.summarize_sources(unseen) == [s.record.references[0] for s in unseen]


def test_a_study_killed_in_a_trial_ends_as_an_unbroken_one(training, tmp_path, monkeypatch):
    plan, storage = Plan("fuzzy", trials=24), f"sqlite:///{tmp_path}/optuna.db"
    calls, scores = [], Objective.scores

    def killed_twice(*arguments):
        calls.append(None)
        if len(calls) in (4, 22):
            raise KeyboardInterrupt
        return scores(*arguments)

    unbroken = tune(plan, training)
    monkeypatch.setattr(Objective, "scores", killed_twice)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            tune(plan, training, storage, "study")
    assert tune(plan, training, storage, "study").trials == unbroken.trials
    assert len(calls) == 24 + 2


def test_a_set_length_and_parameter_are_not_searched(training):
    length = Length("words", 12)
    tuned = tune(Plan("fuzzy", 15, {"a4": 0.9}, length), training)
    assert {(trial.length, trial.params["a4"]) for trial in tuned.trials} == {(length, 0.9)}
    assert tuned.summarizer.length == length


def test_no_record_is_scored_by_a_model_that_was_fitted_on_it(training):
    class Spy(Fuzzy):
        def fit(self, training):
            self.seen = {source.record.id for source in training.train}

        def analyse(self, sources):
            assert not self.seen & {source.record.id for source in sources}
            return super().analyse(sources)

    objective = Objective(Spy, training, Measure())
    assert len(objective.scores(Spy.resolve({}), None, training.report)) == 30


class Trained(Fuzzy):
    """Its loss is its `size`, and a little more if `drift` says so."""

    parameters = {**Fuzzy.parameters, "size": Choice(1, (1, 2), stage="fit")}
    drift = 0.0

    def fit(self, training):
        for step in (1, 2):
            training.report(step, {"validation_loss": self.params["size"] + self.drift})


@pytest.mark.parametrize("first", [2, 12], ids=["among the starts", "after them"])
def test_a_refit_with_a_slightly_higher_loss_prunes_nothing(first, training, tmp_path, monkeypatch):
    monkeypatch.setattr(study, "get_method", lambda name: Trained)
    storage = f"sqlite:///{tmp_path}/optuna.db"
    tune(Plan("trained", first, {"size": 1}), training, storage, "study")
    monkeypatch.setattr(Trained, "drift", 0.0001)
    tuned = tune(Plan("trained", first + 3, {"size": 1}), training, storage, "study")
    assert all(trial.scores for trial in tuned.trials)


def test_a_trial_that_trains_a_worse_model_is_pruned(training, monkeypatch):
    monkeypatch.setattr(study, "get_method", lambda name: Trained)
    trials = tune(Plan("trained", 18), training).trials
    assert {(t.params["size"], bool(t.scores)) for t in trials} == {(1, True), (2, False)}


def finished(values):
    """A trial with a score for each record, or a pruned one for None."""
    if values is None:
        return optuna.trial.create_trial(state=optuna.trial.TrialState.PRUNED)
    return optuna.trial.create_trial(value=0, user_attrs={"result": {"values": values}})


DEFAULT = [10, 50, 20, 40]


@pytest.mark.parametrize(
    ("gains", "chosen"),
    [
        # These gains have a standard deviation of 2, and so a standard error of 1.
        ([2.9, -1.1, 2.9, -1.1], 0),
        ([3, -1, 3, -1], 0),
        ([3.1, -0.9, 3.1, -0.9], 1),
        # They are paired by record, so a steady gain wins however much the records differ.
        ([0.1, 0.1, 0.1, 0.1], 1),
        ([0, 0, 0, 0], 0),
    ],
)
def test_a_trial_must_beat_the_defaults_by_a_standard_error(gains, chosen):
    searched = [value + gain for value, gain in zip(DEFAULT, gains, strict=True)]
    assert study._choose([finished(DEFAULT), finished(searched)], default_trials=1) == chosen


def test_the_best_default_is_the_one_to_beat_and_a_pruned_trial_is_skipped():
    worse, noisy, steady = [0, 40, 10, 30], [20, 42, 30, 32], [12, 52, 22, 42]
    trials = [*map(finished, [worse, DEFAULT, None, noisy])]
    assert study._choose(trials, default_trials=2) == 1
    assert study._choose([*trials, finished(steady)], default_trials=2) == 4
