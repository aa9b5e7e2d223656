"""Prefect flows, DVC stages, Great Expectations checks and the command line."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

import gistmill_registry  # noqa: F401  (turns MLflow's telemetry off)

if TYPE_CHECKING:
    from gistmill_flows.scoring.flow import score
    from gistmill_flows.training.flow import retrain

__all__ = ["retrain", "score"]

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

_HOMES = {"retrain": "training", "score": "scoring"}


def __getattr__(name: str) -> Any:
    # Imported on first use, because Prefect takes seconds.
    if name not in _HOMES:
        raise AttributeError(f"module 'gistmill_flows' has no attribute {name!r}")
    return getattr(import_module(f"gistmill_flows.{_HOMES[name]}.flow"), name)
