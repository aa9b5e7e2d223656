"""What `gistmill stage` runs for dvc.yaml."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from gistmill.corpus import SPLITS
from gistmill.errors import GistmillError, unknown
from gistmill_flows.files import read_jsonl, replacing, write_text
from gistmill_flows.workspace import Workspace

ENTRIES, REPORT, PREPARED = "entries.jsonl", "validation.json", "prepared"
COUNTS, READING = "dataset_info.json", "reading.json"

_ROWS_NAMED = 8


def stage_folder(workspace: Workspace, name: str) -> Path:
    return workspace.state / "data" / name


def run_stage(workspace: Workspace, stage: str, name: str) -> None:
    settings, folder = workspace.settings(), stage_folder(workspace, name)
    if name not in settings.datasets:
        raise unknown("dataset", name, settings.datasets)
    dataset = settings.datasets[name]
    if stage == "ingest":
        from gistmill_flows.data.ingest import ingest

        (folder / READING).unlink(missing_ok=True)
        reading = ingest(workspace.root / dataset.corpus, dataset, settings.split, folder / ENTRIES)
        reading.save(folder / READING)
    elif stage == "validate":
        _validate(workspace, folder)
    elif stage == "prepare":
        _prepare(folder)
    else:
        raise unknown("stage", stage, ("ingest", "validate", "prepare"))


def _validate(workspace: Workspace, folder: Path) -> None:
    from gistmill_flows.data.checks import run_checks
    from gistmill_flows.data.screening import CORRECTED, NO_FAULTS, NO_REFERENCE, screen

    table = screen(read_jsonl(folder / ENTRIES))
    checks = run_checks(table, workspace.settings().checks)
    left_out = table[table["problem"].notna()]

    def describe(row: int) -> str:
        origin, problem, error = table.loc[row, ["origin", "problem", "error"]]
        if problem == "unreadable":
            return error
        return f"{origin} (id {table.loc[row, 'id']})" + (
            f": {problem}" if row in left_out.index else ""
        )

    faults = left_out[~left_out["problem"].isin(NO_FAULTS)]
    report = {
        "passed": all(check["passed"] for check in checks),
        "records": len(table),
        "without_reference": int((table["problem"] == NO_REFERENCE).sum()),
        "corrected": int((table["problem"] == CORRECTED).sum()),
        "problems": dict(Counter(faults["problem"])),
        "set_aside": [describe(row) for row in faults.index],
        "checks": [check | {"rows": [*map(describe, check["rows"])]} for check in checks],
        "left_out_rows": left_out.index.tolist(),
    }
    write_text(folder / REPORT, json.dumps(report, indent=1, ensure_ascii=False))
    if not report["passed"]:
        raise GistmillError(_failure(report, folder / REPORT))


def _failure(report: dict[str, Any], path: Path) -> str:
    first = next(check for check in report["checks"] if not check["passed"])
    lines = [f"Validation failed. {first['failure']}"]
    lines += [f"  {row}" for row in first["rows"][:_ROWS_NAMED]]
    if len(first["rows"]) > _ROWS_NAMED:
        lines.append(f"  and {len(first['rows']) - _ROWS_NAMED} more, listed in {path}")
    return "\n".join(lines)


def _prepare(folder: Path) -> None:
    """Writes the kept records in an order of their own, so a version depends on content alone."""
    left_out = set(json.loads((folder / REPORT).read_bytes())["left_out_rows"])
    lines: dict[str, list[tuple[str, bytes]]] = {split: [] for split in SPLITS}
    languages: Counter[str] = Counter()
    for row, entry in enumerate(read_jsonl(folder / ENTRIES)):
        if row not in left_out:
            line = json.dumps(entry["record"], ensure_ascii=False).encode() + b"\n"
            lines[entry["split"]].append((entry["text_key"][::-1], line))
            languages[entry["language"]] += 1
    for split in SPLITS:
        with replacing(folder / PREPARED / f"{split}.jsonl") as draft, draft.open("wb") as file:
            file.writelines(line for _, line in sorted(lines[split]))
    counts = {"records": {split: len(lines[split]) for split in SPLITS}, "languages": languages}
    write_text(folder / PREPARED / COUNTS, json.dumps(counts, sort_keys=True))
