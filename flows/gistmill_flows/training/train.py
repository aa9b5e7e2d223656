"""Gets one method's model: from an earlier attempt, from GPU workers, or by tuning it here."""

import logging

from gistmill.methods import get_method
from gistmill_flows.runtime.tasks import step
from gistmill_flows.training.run import RetrainRun
from gistmill_flows.training.study import StudySpec
from gistmill_flows.training.training_data import TrainingData
from gistmill_flows.training.tuning import tune_and_log
from gistmill_registry.judging.leaderboard import LeaderboardLine
from gistmill_registry.store.runs import TrackedRun
from gistmill_registry.versions.loading import has_loadable_model

log = logging.getLogger("gistmill")


@step("train {method}")
def train(run: RetrainRun, method: str) -> LeaderboardLine:
    method_run = run.tracked.ensure_child(method, "method", run.method_keys[method])
    if method_run.result and has_loadable_model(method_run):
        return LeaderboardLine(**method_run.result)
    with method_run.running():
        run.log_lineage(method_run)
        spec = StudySpec.for_method(run.request, method)
        line = _tune_here_or_on_workers(method_run, spec, run.data)
        method_run.finish(vars(line))
    return line


def _tune_here_or_on_workers(
    method_run: TrackedRun, spec: StudySpec, data: TrainingData
) -> LeaderboardLine:
    method, where = spec.plan.method, ""
    if get_method(method).neural:
        from gistmill_flows.training.gpu_workers import tune_on_workers

        if line := tune_on_workers(method_run, spec, data.dataset):
            return line
        where = " here: the gpu pool has no live worker"
    log.info("Tuning %s%s", method, where)
    return tune_and_log(method_run, spec, data)
