"""Promotion and rollback in a workspace."""

from pathlib import Path

from gistmill.record import Record
from gistmill_flows.data.versions import current
from gistmill_flows.settings import Settings
from gistmill_flows.workspace import Workspace
from gistmill_registry import promotion
from gistmill_registry.gate import Rules
from gistmill_registry.history import Move


def promote(
    name: str,
    version: int,
    *,
    force: bool = False,
    reason: str | None = None,
    workspace: str | Path | None = None,
) -> Move:
    """Runs the gate on the name's current test split. A refusal raises GistmillError."""
    place = Workspace.open(workspace)
    rules = gate_rules(place.settings(), name)
    return promotion.promote(
        place.store(),
        name,
        version,
        lambda: test_records(place, name),
        rules,
        force=force,
        reason=reason,
    )


def rollback(
    name: str,
    to: int | None = None,
    *,
    reason: str | None = None,
    workspace: str | Path | None = None,
) -> Move:
    return promotion.rollback(Workspace.open(workspace).store(), name, to, reason)


def test_records(workspace: Workspace, name: str) -> list[Record]:
    dataset = current(workspace, name)
    dataset.check_out()
    return dataset.records("test")


def gate_rules(settings: Settings, name: str) -> Rules:
    gate, dataset = settings.gate, settings.datasets.get(name)
    return Rules(
        gate.margin,
        gate.confidence,
        gate.min_texts,
        settings.seed,
        settings.rouge.measure,
        dataset.length if dataset else None,
    )
