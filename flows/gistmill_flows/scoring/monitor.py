"""Records a batch and its drift in MLflow, and starts a retrain if the settings ask for that."""

import logging
from typing import Any

from gistmill_flows.scoring.drift import BatchSample, measure_drift
from gistmill_flows.workspace import Workspace
from gistmill_registry.models import Models
from gistmill_registry.tracking import KIND, TrackedRun

log = logging.getLogger("gistmill")

_MEANINGS = {"languages": "language mix", "length": "length", "unseen": "unseen words"}


def record_batch(
    workspace: Workspace, result: dict[str, Any], sample: BatchSample
) -> dict[str, Any] | None:
    store, name, version = workspace.store(), result["model"], result["version"]
    profile = Models(store).profile(name, version)
    drift = profile and measure_drift(profile, sample.glances, workspace.settings().drift)
    experiment = store.experiment(f"{name}.batches")
    run = TrackedRun.create(store, experiment, f"score with {name}/{version}", {KIND: "score"})
    run.log(
        params={"version": version, "out": result["out"]},
        metrics={key: result[key] for key in ("records", "errors")}
        | {f"drift_{key}": drift[key] for key in _MEANINGS if drift},
        tags={"drift": ", ".join(drift["fired"]) or "none" if drift else "too few records"},
    )
    run.finish()
    if drift and drift["fired"]:
        how = ", ".join(_MEANINGS[measure] for measure in drift["fired"])
        log.warning("This batch differs from the training data of %s/%d in: %s", name, version, how)
    return drift


def trigger_retrain(workspace: Workspace, name: str) -> dict[str, Any]:
    """Hands the retrain to the name's deployment if it has one, and otherwise runs it here."""
    from gistmill_flows.team.deployments import start_retrain
    from gistmill_flows.training.flow import retrain

    if flow_run := start_retrain(name):
        log.info("Queued a retrain of %s for a worker", name)
        return {"flow_run": flow_run}
    return retrain.run_connected(name=name, workspace=workspace.root)
