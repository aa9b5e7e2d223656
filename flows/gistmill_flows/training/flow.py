"""The `retrain` flow: corpus, dataset version, tuned methods, challenger, verdict."""

import logging

from prefect import get_run_logger

from gistmill.errors import GistmillError
from gistmill_flows.data.labels.sharing import share_labels
from gistmill_flows.data.labels.store import LabelStore
from gistmill_flows.data.missing_summaries import require_summaries
from gistmill_flows.data.pipeline import PreparedData, version_data
from gistmill_flows.runtime.flows import name_run, workspace_flow
from gistmill_flows.runtime.webhook import notify, reporting_failure
from gistmill_flows.training.arguments import RetrainArguments
from gistmill_flows.training.challenger import register
from gistmill_flows.training.decision import decide
from gistmill_flows.training.name_check import check_name
from gistmill_flows.training.report import conclude
from gistmill_flows.training.request import RetrainRequest
from gistmill_flows.training.result import RetrainResult
from gistmill_flows.training.reuse import reuse_earlier_result
from gistmill_flows.training.run import RetrainRun
from gistmill_flows.training.sample import SAMPLE_CORPUS, copy_sample
from gistmill_flows.training.train import train
from gistmill_registry.judging.leaderboard import FailedMethod, Leaderboard, LeaderboardLine
from gistmill_registry.store.credentials import describe_error

log = logging.getLogger("gistmill")


# Stored schedules name this module and function, so neither can move.
@workspace_flow(RetrainArguments, RetrainRequest, creates_workspace=True)
def retrain(request: RetrainRequest) -> RetrainResult:
    """Callers pass the fields of `RetrainArguments`, which says what each means, and get JSON."""
    workspace, name = request.workspace, request.name
    name_run(name)
    workspace.create()
    if request.dataset.corpus == SAMPLE_CORPUS:
        copy_sample(workspace)
    with reporting_failure(workspace, name), workspace.retrain_lock(name):
        store = workspace.ensure_store()
        check_name(request, store)
        if workspace.has_team:
            share_labels(labels := LabelStore(workspace, name))
            require_summaries(
                workspace.root / request.dataset.corpus, request.dataset.read_options, labels
            )
        data = version_data(workspace, name, request.dataset)
        run = RetrainRun.ensure(request, store, data.dataset)
        result = reuse_earlier_result(run) or train_and_judge(run, data)
    get_run_logger().info(result.reason)
    return result


def train_and_judge(run: RetrainRun, data: PreparedData) -> RetrainResult:
    with run.tracked.running():
        run.dataset.check_out()
        run.log_inputs(data)
        leaderboard = Leaderboard.ranking(try_method(run, method) for method in run.method_keys)
        version = register(run, leaderboard)
        decision = decide(run, version, leaderboard)
        return conclude(run, decision, leaderboard, data)


def try_method(run: RetrainRun, method: str) -> LeaderboardLine | FailedMethod:
    """One method's failure is shown on the leaderboard, and the others go on."""
    try:
        return train(run, method)
    except Exception as error:
        cause = describe_error(error)
        notify(run.request.workspace, "failed", run.name, None, f"{method}: {cause}")
        log.warning("%s failed: %s", method, cause)
        if not isinstance(error, GistmillError):
            get_run_logger().exception("Where %s failed", method)
        return FailedMethod(method, cause)
