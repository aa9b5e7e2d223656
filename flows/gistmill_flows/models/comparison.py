"""Scores two versions of a model side by side."""

from pathlib import Path
from typing import Any

from gistmill.errors import GistmillError
from gistmill_flows.data.outputs import check_output
from gistmill_flows.models.unseen_stories import latest_unseen_test
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.files import PRIVATE, write_text
from gistmill_registry.judging.gate import judge
from gistmill_registry.judging.slices import slices
from gistmill_registry.versions.loading import load_reference
from gistmill_registry.versions.reference import ModelReference


def compare(
    name: str,
    a: int | str,
    b: int | str,
    *,
    out: str | Path | None = None,
    workspace: str | Path | None = None,
) -> dict[str, Any]:
    """Judges `b` against `a` as the gate would, and writes a page. It moves no alias.

    Args:
        name: The model's name.
        a: The version to compare against: its number, or an alias such as "champion".
        b: The version to judge, likewise.
        out: The page to write, ending in .html. By default it goes in the workspace.
        workspace: The workspace's folder. By default GISTMILL_WORKSPACE, or the current folder.

    Returns:
        The JSON of `gistmill compare`: `name`, the `scores` of `a` and `b` on the name's latest
        test split, their `slices` by language, topic and month, the verdict's `reason`, and the
        page's path as `report`.
    """
    from gistmill_flows.reports.pages import comparison_page

    place = Workspace.open(workspace)
    if out:
        _check_page(Path(out), place)
    store, rules = place.ensure_store(), place.settings().gate_rules(name)
    targets = [int(each) if str(each).isdecimal() else each for each in (a, b)]
    first, second = (load_reference(store, ModelReference(name, each)) for each in targets)
    versions = [number for model in (first, second) if (number := model.summarizer.version)]
    test = latest_unseen_test(place, store, name, versions)
    verdict = judge(second, first, test, rules, "version")
    if not (verdict.rival and verdict.challenger):
        raise GistmillError(verdict.reason)
    numbers = "-and-".join(map(str, versions))
    page = Path(out) if out else place.reports / f"{name}-{numbers}.html"
    write_text(page, comparison_page(verdict.rival, verdict.challenger, verdict.reason), PRIVATE)
    scores = [verdict.rival.to_json(), verdict.challenger.to_json()]
    by_field = slices([verdict.rival, verdict.challenger])
    return {
        "name": name,
        "scores": scores,
        "slices": {field: [*map(vars, rows)] for field, rows in by_field.items()},
        "reason": verdict.reason,
        "report": str(page),
    }


def _check_page(out: Path, workspace: Workspace) -> None:
    if out.suffix.lower() not in (".html", ".htm"):
        raise GistmillError(f"{out} can't be the page: its name must end in .html.")
    check_output(out, workspace)
