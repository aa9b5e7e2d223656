"""Prefect flows, DVC stages, Great Expectations checks and the command line.

The folders are layers. Each imports only from the lines below its own:

    cli                 the commands
    team                schedules, workers, the retrain that drift triggers, migration, the UIs
    forgetting          erasing records from all that the jobs stored
    training, scoring,  the jobs
    labelling, serving
    models              choosing, promoting, comparing, exporting and pruning versions
    data, reports       stages, checks, dataset versions, columns and drift; pages and cards
    runtime             Prefect's server, flows and work pools, child processes, the webhook
    workspace           the folder, its settings and locks, and the code's version
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

import gistmill_registry  # noqa: F401  (turns MLflow's telemetry off)

if TYPE_CHECKING:
    from gistmill_flows.forgetting.command import forget
    from gistmill_flows.labelling.feedback.flow import feedback
    from gistmill_flows.labelling.teacher.flow import label
    from gistmill_flows.team.score_flow import score
    from gistmill_flows.training.flow import retrain

__all__ = ["feedback", "forget", "label", "retrain", "score"]

_MODULES = {
    "feedback": "labelling.feedback.flow",
    "forget": "forgetting.command",
    "label": "labelling.teacher.flow",
    "retrain": "training.flow",
    "score": "team.score_flow",
}

# Each library reads its switch when it is imported.
for _name, _value in {
    "DO_NOT_TRACK": "1",
    "DVC_NO_ANALYTICS": "1",
    "GX_ANALYTICS_ENABLED": "false",
    "RAY_USAGE_STATS_ENABLED": "0",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
}.items():
    os.environ.setdefault(_name, _value)


def __getattr__(name: str) -> Any:
    # Imported on first use, because Prefect takes seconds.
    if name in _MODULES:
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    raise AttributeError(f"module 'gistmill_flows' has no attribute {name!r}")
