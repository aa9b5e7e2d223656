"""`retrain`, `datasets`, and the `stage` that DVC calls."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from gistmill.errors import GistmillError, unknown
from gistmill_flows.cli import options as o
from gistmill_flows.cli.output import pause_notice, print_json, print_scores, print_table, say


def retrain(
    corpus: Annotated[
        Path | None, Argument(help="A file or folder of texts with summaries.")
    ] = None,
    name: Annotated[str | None, Option(help="The model's name. By default the corpus's.")] = None,
    methods: Annotated[str | None, Option(help="Methods to try this time, as A,B.")] = None,
    trials: Annotated[int | None, Option(help="Trials for each method, this time.")] = None,
    promote: Annotated[bool, Option(help="Whether a winner becomes champion.")] = True,
    sentences: o.Sentences = None,
    words: o.Words = None,
    ratio: o.Ratio = None,
    text_column: o.TextColumn = None,
    summary_column: o.SummaryColumn = None,
    id_column: o.IdColumn = None,
    encoding: o.Encoding = None,
    language: o.Language = None,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Tune each method on a corpus, and promote the best if it wins."""
    arguments = dict(locals())
    del arguments["as_json"]
    arguments["methods"] = (methods or "").replace(",", " ").split() or None
    from gistmill_flows.cli.launch import run_flow
    from gistmill_flows.training.job import admit

    result = run_flow("retrain", admit(**arguments), arguments)
    print_json(result) if as_json else _print_retrain(result)


def _print_retrain(result: dict[str, Any]) -> None:
    name, lines = result["name"], result["leaderboard"]
    say(f"\nLeaderboard of {name}, on validation")
    done = [line for line in lines if "error" not in line]
    rows = [(n["method"], n["validation"], n["interval"], n["length"]) for n in done]
    print_scores("method", rows, "length")
    for line in lines:
        if "error" in line:
            say(f"{line['method']} failed: {line['error']}")
    say(f"\n{result['reason']}")
    if result["champion"]:
        tense = "now" if result["promoted"] else "still"
        say(f"The champion is {tense} {name}/{result['champion']}.")
    if result["paused"]:
        say(pause_notice(name))
    say(f"Report: {result['report']}")


def datasets(
    name: Annotated[str | None, Argument(help="Only this name's versions.")] = None,
    version: Annotated[str | None, Argument(help="Only this version.")] = None,
    out: Annotated[Path | None, Option(help="Copy the version into this new folder.")] = None,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """List the versions of the data, or get one back."""
    from gistmill_flows.data.versions import versions
    from gistmill_flows.outputs import check_output
    from gistmill_flows.workspace import Workspace

    found = versions(place := Workspace.open(workspace), name)
    if version:
        known = {dataset.version: dataset for dataset in found}
        if version not in known:
            raise unknown("dataset version", version, known)
        found = [known[version]]
    if out:
        if not version or out.exists():
            raise GistmillError("--out needs NAME, VERSION and a folder that doesn't exist yet.")
        check_output(out, place)
        found[0].copy_to(out)
    rows = sorted(
        (dataset.describe() for dataset in found), key=lambda r: (r["name"], r["created"])
    )
    if as_json:
        return print_json(rows)
    return print_table(
        ["name", "version", "created", "train", "validation", "test", "set aside", ""],
        [
            [
                *(row[key] for key in ("name", "version", "created")),
                *(row["records"][split] for split in ("train", "validation", "test")),
                row["set_aside"],
                "current" if row["current"] else "",
            ]
            for row in rows
        ],
    )


def stage(stage: str, name: str) -> None:
    """Run one data stage. dvc.yaml calls this in the workspace."""
    from gistmill_flows.data.stages import run_stage
    from gistmill_flows.workspace import Workspace

    run_stage(Workspace.open("."), stage, name)
