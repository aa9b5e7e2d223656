"""Measures a batch's drift, and records the batch in MLflow."""

import logging

from gistmill_flows.data.drift import BatchSample, DriftResult, measure_drift
from gistmill_flows.data.profile import Profile
from gistmill_flows.runtime.tasks import step
from gistmill_flows.scoring.result import ScoreResult
from gistmill_flows.workspace import Workspace
from gistmill_registry.store.connection import BATCHES
from gistmill_registry.store.runs import KIND, TrackedRun
from gistmill_registry.versions.loading import load_profile

log = logging.getLogger("gistmill")

# Each measure of drift, as the warning names it.
_MEASURES = {"languages": "language mix", "length": "length", "unseen": "unseen words"}


@step("drift")
def record_batch(
    workspace: Workspace, result: ScoreResult, sample: BatchSample
) -> DriftResult | None:
    store, name, version = workspace.ensure_store(), result.model, result.version
    assert version
    drift = None
    if profile := load_profile(store, name, version):
        drift = measure_drift(Profile(**profile), sample.excerpts, workspace.settings().drift)
    experiment = store.ensure_experiment(name + BATCHES)
    run = TrackedRun.create(store, experiment, f"score with {name}/{version}", {KIND: "score"})
    run.log(
        params={"version": version, "out": result.out},
        metrics={"records": result.records, "errors": result.errors}
        | {f"drift_{measure}": getattr(drift, measure) for measure in _MEASURES if drift},
        tags={"drift": (", ".join(drift.fired) or "none") if drift else "too few records"},
    )
    run.finish()
    if drift and drift.fired:
        how = ", ".join(_MEASURES[measure] for measure in drift.fired)
        log.warning("This batch differs from the training data of %s/%d in: %s", name, version, how)
    return drift
