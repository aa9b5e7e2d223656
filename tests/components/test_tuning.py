import pytest

from gistmill.length import Length
from gistmill.methods.base import Training
from gistmill.methods.fuzzy import Fuzzy
from gistmill.rouge.measure import Measure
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
