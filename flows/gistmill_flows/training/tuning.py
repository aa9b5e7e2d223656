"""Tunes one method in this process, and logs its trials and its model to MLflow."""

import shutil
import socket
import time
from dataclasses import replace
from typing import Any

from gistmill.tuning.study import TrialResult, Tuned, tune
from gistmill_flows.training.study import StudySpec, ensure_storage
from gistmill_flows.training.training_data import TrainingData
from gistmill_registry.judging.evaluation import evaluate
from gistmill_registry.judging.leaderboard import LeaderboardLine
from gistmill_registry.store.runs import TrackedRun
from gistmill_registry.versions.loading import LoadedModel
from gistmill_registry.versions.packaging import log_model


def tune_and_log(
    run: TrackedRun, spec: StudySpec, data: TrainingData, shared: bool = False
) -> LeaderboardLine:
    """Fills the method's run. `shared` says that other processes work on the same study."""
    dataset, plan, study = data.dataset, spec.plan, spec.study_name(data.dataset)
    training = replace(
        spec.training(data), report=lambda step, metrics: run.log(metrics=metrics, step=step)
    )
    logged = run.children()

    def log_trial(trial: TrialResult) -> None:
        key = str(trial.number)
        # The UI's list shows no metric until one is picked, so the name has the score.
        score = f"{trial.scores['objective']:.2f}" if trial.scores else "pruned"
        child = logged.get(key) or run.add_child(f"{score} {plan.method} trial {key}", "trial", key)
        if not child.finished:
            params = _params(plan.method, trial) | {"dataset": f"{dataset.name}/{dataset.version}"}
            child.log(params, {f"tuning_{k}": v for k, v in trial.scores.items()})
            child.finish()

    start, storage = time.perf_counter(), ensure_storage(dataset.workspace, shared)
    tuned = tune(plan, training, storage, study, log_trial, shared)
    seconds = time.perf_counter() - start
    model = LoadedModel(plan.method, tuned.summarizer, frozenset())
    evaluation = evaluate(model, [source.record for source in training.validation], plan.measure)
    params = _params(plan.method, tuned.trials[tuned.chosen])
    run.log(
        tags={"study": study, "chosen_trial": tuned.chosen, "host": socket.gethostname()},
        params=params,
        metrics={f"validation_{metric}": value for metric, value in evaluation.means.items()}
        | {"training_seconds": seconds, "milliseconds_a_record": evaluation.milliseconds},
    )
    _log_artifacts(run, tuned, data)
    shutil.rmtree(training.checkpoints or "", ignore_errors=True)
    return LeaderboardLine(
        method=plan.method,
        length=params["length"],
        validation={metric: round(value, 4) for metric, value in evaluation.means.items()},
        interval=evaluation.interval,
        trials=len(tuned.trials),
        seconds=round(seconds, 1),
        milliseconds=round(evaluation.milliseconds, 2),
        run_id=run.id,
    )


def _log_artifacts(run: TrackedRun, tuned: Tuned, data: TrainingData) -> None:
    from gistmill_flows.reports.plots import plain_style, study_plots

    summarizer = replace(tuned.summarizer, name=data.dataset.name)
    log_model(run, summarizer, data.seen, vars(data.profile))
    with plain_style():
        for name, figure in study_plots(tuned).items():
            run.client.log_figure(run.id, figure, f"optuna/{name}.png")


def _params(method: str, trial: TrialResult) -> dict[str, Any]:
    return {"method": method, "length": str(trial.length or "its own"), **trial.params}
