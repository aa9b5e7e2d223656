"""The `score` flow: a batch, and then the retrain that its drift may trigger.

It is declared here because it joins `scoring` and `training`, which don't import each other.
"""

import logging
from dataclasses import replace
from typing import Any

from gistmill_flows.runtime.flows import name_run, workspace_flow
from gistmill_flows.scoring.arguments import ScoreArguments
from gistmill_flows.scoring.batch import score_batch, warning_on_failure
from gistmill_flows.scoring.request import ScoreRequest
from gistmill_flows.scoring.result import ScoreResult
from gistmill_flows.team.schedules import queue_retrain
from gistmill_flows.workspace import Workspace

log = logging.getLogger("gistmill")


@workspace_flow(ScoreArguments, ScoreRequest)
def score(request: ScoreRequest) -> ScoreResult:
    """Callers pass the fields of `ScoreArguments`, which says what each means, and get JSON."""
    name_run(request.input.name)
    result = score_batch(request)
    with warning_on_failure():
        if result.drift and result.drift.fired and request.workspace.settings().drift.retrain:
            result = replace(result, retrain=_trigger_retrain(request.workspace, result.model))
    return result


def _trigger_retrain(workspace: Workspace, name: str) -> dict[str, Any]:
    """Hands the retrain to the name's deployment if it has one, and otherwise runs it here."""
    if flow_run := queue_retrain(name):
        log.info("Queued a retrain of %s for a worker", name)
        return {"flow_run": flow_run}
    from gistmill_flows.training.flow import retrain

    return retrain.run_as_subflow(name=name, workspace=workspace.root)
