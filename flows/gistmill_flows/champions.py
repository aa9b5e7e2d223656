"""Promotion, rollback and comparison in a workspace."""

from functools import partial
from pathlib import Path
from typing import Any

from gistmill.errors import GistmillError
from gistmill.record import Record
from gistmill_flows.data.versions import latest_version
from gistmill_flows.files import PRIVATE, write_text
from gistmill_flows.outputs import check_page
from gistmill_flows.settings import Settings
from gistmill_flows.webhook import notify
from gistmill_flows.workspace import Workspace
from gistmill_registry import promotion
from gistmill_registry.gate import Rules, judge
from gistmill_registry.history import Move
from gistmill_registry.models import Models
from gistmill_registry.store import Store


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
    store, rules = place.store(), gate_rules(place.settings(), name)
    test = partial(_test_records, place, store, name)
    try:
        move = promotion.promote(store, name, version, test, rules, force=force, reason=reason)
    except promotion.Refused as refusal:
        notify(place, "refused", name, version, str(refusal))
        raise
    notify(place, "promoted", name, move.after, move.reason)
    return move


def rollback(
    name: str,
    to: int | None = None,
    *,
    reason: str | None = None,
    workspace: str | Path | None = None,
) -> Move:
    place = Workspace.open(workspace)
    move = promotion.rollback(place.store(), name, to, reason)
    notify(place, "rolled_back", name, move.after, move.reason)
    return move


def compare(
    name: str,
    a: int | str,
    b: int | str,
    *,
    out: Path | None = None,
    workspace: str | Path | None = None,
) -> dict[str, Any]:
    """Judges `b` against `a` as the gate would, and writes a page. Each is a number or an alias."""
    from gistmill_flows.reports.pages import comparison_page, score_table

    place = Workspace.open(workspace)
    if out:
        check_page(Path(out), place)
    models, rules = Models(place.store()), gate_rules(place.settings(), name)
    references = [f"{name}{'/' if str(each).isdigit() else '@'}{each}" for each in (a, b)]
    first, second = (models.load(*models.resolve(reference)) for reference in references)
    verdict = judge(second, first, _test_records(place, models.store, name), rules)
    if not (verdict.rival and verdict.challenger):
        raise GistmillError(verdict.reason)
    numbers = f"{first.summarizer.version}-and-{second.summarizer.version}"
    page = Path(out) if out else place.state / "reports" / f"{name}-{numbers}.html"
    write_text(page, comparison_page(verdict.rival, verdict.challenger, verdict.reason), PRIVATE)
    scores = score_table(verdict.rival, verdict.challenger)
    return {"name": name, "scores": scores, "reason": verdict.reason, "report": str(page)}


def _test_records(workspace: Workspace, store: Store, name: str) -> list[Record]:
    """The test split of the name's latest retrain, wherever that ran."""
    if not (dataset := latest_version(workspace, store, name)):
        raise GistmillError(f"{name} has no data. Run: gistmill retrain CORPUS --name {name}")
    dataset.check_out()
    return dataset.records("test")


def gate_rules(settings: Settings, name: str) -> Rules:
    gate, dataset = settings.gate, settings.datasets.get(name)
    return Rules(
        gate.margin,
        gate.confidence,
        gate.min_texts,
        gate.max_milliseconds,
        settings.seed,
        settings.rouge.measure,
        dataset.length if dataset else None,
    )
