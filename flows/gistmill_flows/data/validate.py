"""The second stage: screens the records, and has Great Expectations run the checks."""

from collections import Counter
from pathlib import Path

import great_expectations as gx
import pandas as pd
from great_expectations.data_context.types.base import ProgressBarsConfig

from gistmill.errors import GistmillError
from gistmill_flows.data.checks import check_groups
from gistmill_flows.data.entries import read_entries
from gistmill_flows.data.screening import (
    COPY,
    CORRECTED,
    HELD_OUT,
    IN_LATER_SPLIT,
    NO_REFERENCE,
    NOT_FAULTS,
    OUTRANKED,
    UNREADABLE,
    screen,
)
from gistmill_flows.data.stage_files import StageFiles
from gistmill_flows.data.validation_report import CheckResult, ValidationReport
from gistmill_flows.workspace.settings import Settings

_ROWS_IN_MESSAGE = 8


def validate(files: StageFiles, settings: Settings) -> None:
    """Writes the validation report, and then raises if a check failed."""
    table = screen(read_entries(files.entries, records=False))
    results = _run_checks(table, settings)
    left_out = table[table["problem"].notna()]
    faults = left_out[~left_out["problem"].isin(NOT_FAULTS)]
    ValidationReport(
        passed=all(result.passed for result in results),
        records=len(table),
        without_reference=int((table["problem"] == NO_REFERENCE).sum()),
        corrected=int((table["problem"] == CORRECTED).sum()),
        problems=dict(Counter(faults["problem"])),
        set_aside=_describe_rows(faults),
        stories=int(table.loc[table["problem"].isna(), "story"].nunique()),
        copies=_describe_copies(table),
        checks=results,
        left_out_rows=left_out.index.tolist(),
        outranked=int((table["problem"] == OUTRANKED).sum()),
        held_out=int((table["problem"] == HELD_OUT).sum()),
    ).save(files.validation_report)
    if failed := next((result for result in results if not result.passed), None):
        raise GistmillError(_failure_message(failed, files.validation_report))


def _run_checks(table: pd.DataFrame, settings: Settings) -> list[CheckResult]:
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("corpus").add_dataframe_asset("records")
    definition = asset.add_batch_definition_whole_dataframe("all")
    results = []
    for rows, checks in check_groups(table, settings.checks, settings.gate.min_texts):
        for check in checks:
            batch = definition.get_batch({"dataframe": rows})
            outcome = batch.validate(check.expectation, result_format="COMPLETE")
            flagged = outcome.result.get("unexpected_index_list") or ()
            results.append(
                CheckResult(
                    name=check.name,
                    expectation=check.expectation.expectation_type,
                    passed=bool(outcome.success),
                    failure=None if outcome.success else check.failure,
                    rows=_describe_rows(table.loc[[*map(int, flagged)]]),
                )
            )
        if not all(result.passed for result in results):
            break
    return results


def _describe_rows(rows: pd.DataFrame) -> list[str]:
    cells = rows[["id", "origin", "problem", "error"]].itertuples(index=False)
    return [
        error
        if problem == UNREADABLE
        else f"{origin} (id {record_id})" + (f": {problem}" if pd.notna(problem) else "")
        for record_id, origin, problem, error in cells
    ]


def _describe_copies(table: pd.DataFrame) -> list[str]:
    """Each copy that was left out, with a record that stands for its story."""
    kept = table[table["problem"].isna()]
    origins = dict(zip(kept["story"], kept["origin"], strict=True))
    copies = table[table["problem"].isin([COPY, IN_LATER_SPLIT])]
    return [
        f"{row}; see {origins[story]}" if story in origins else row
        for row, story in zip(_describe_rows(copies), copies["story"], strict=True)
    ]


def _failure_message(failed: CheckResult, report: Path) -> str:
    lines = [f"Validation failed. {failed.failure}"]
    lines += [f"  {row}" for row in failed.rows[:_ROWS_IN_MESSAGE]]
    if len(failed.rows) > _ROWS_IN_MESSAGE:
        lines.append(f"  and {len(failed.rows) - _ROWS_IN_MESSAGE} more, listed in {report}")
    return "\n".join(lines)
