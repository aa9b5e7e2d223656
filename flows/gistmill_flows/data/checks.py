"""The second stage: Great Expectations judges the corpus."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import great_expectations as gx
import great_expectations.expectations as gxe
import pandas as pd
from great_expectations.data_context.types.base import ProgressBarsConfig

from gistmill.corpus import SPLITS
from gistmill_flows.data.screening import COLUMNS, NO_FAULTS
from gistmill_flows.settings import Checks

_SURE_OF = ("en", "vi", "zh")  # detections that are trusted over a record's own word


@dataclass(frozen=True)
class Check:
    name: str
    expectation: gxe.Expectation
    failure: str  # the cause and the next step


def run_checks(table: pd.DataFrame, limits: Checks) -> list[dict[str, Any]]:
    """Each check's result. Later groups run only if the earlier passed, so one cause is named."""
    judged = table[~table["problem"].isin(NO_FAULTS)]
    kept = table[table["problem"].isna()].copy()
    kept["splits"] = kept.groupby("text_key")["split"].transform("nunique")
    kept["seems"] = kept["detected"].where(kept["detected"].isin(_SURE_OF), kept["language"])
    validate = _validator()
    results: list[dict[str, Any]] = []
    for rows, checks in (
        (table, _shape()),
        (judged, _faults(limits)),
        (kept, _references_exist()),
        (kept, _content(limits)),
    ):
        results += [validate(rows, check) for check in checks]
        if not all(result["passed"] for result in results):
            break
    return results


def _shape() -> list[Check]:
    # An empty table passes most expectations, so its size comes first.
    return [
        Check("rows", gxe.ExpectTableRowCountToBeBetween(min_value=1), "The corpus has no rows."),
        Check(
            "schema",
            gxe.ExpectTableColumnsToMatchSet(column_set=[*COLUMNS, "problem"]),
            "The ingested records lack a field. Run `dvc repro --force`.",
        ),
    ]


def _faults(limits: Checks) -> list[Check]:
    return [
        Check(
            "few records set aside",
            gxe.ExpectColumnValuesToBeNull(column="problem", mostly=_all_but(limits.max_set_aside)),
            f"Over {limits.max_set_aside:.0%} of the records are unreadable, empty, repeated or "
            "leaked. Mend them, or raise checks.max_set_aside in params.yaml.",
        )
    ]


def _references_exist() -> list[Check]:
    return [
        Check(
            "references exist",
            gxe.ExpectTableRowCountToBeBetween(min_value=1),
            "No record has a reference summary. Add a `summary` column, or name yours with "
            "--summary-column.",
        )
    ]


def _content(limits: Checks) -> list[Check]:
    mostly = _all_but(limits.max_misfits)
    return [
        Check("unique ids", gxe.ExpectColumnValuesToBeUnique(column="id"), "Ids repeat."),
        Check(
            "no repeats",
            gxe.ExpectCompoundColumnsToBeUnique(column_list=["text_key", "query"]),
            "Texts repeat.",
        ),
        Check(
            "no leaks",
            gxe.ExpectColumnValuesToBeBetween(column="splits", max_value=1),
            "Texts are in several splits.",
        ),
        Check(
            "references are shorter",
            gxe.ExpectColumnPairValuesAToBeGreaterThanB(
                column_A="text_tokens", column_B="reference_tokens", mostly=mostly
            ),
            "References are as long as their documents, or longer: they are copies, or the text "
            "and summary are swapped. Check --text-column and --summary-column.",
        ),
        Check(
            "references fit",
            gxe.ExpectColumnValuesToBeBetween(
                column="overlap", min_value=limits.min_overlap, mostly=mostly
            ),
            "References share few words with their documents. Check that each row holds its own "
            "summary, in the same language, or lower checks.min_overlap in params.yaml.",
        ),
        Check(
            "languages",
            gxe.ExpectColumnPairValuesToBeEqual(
                column_A="language", column_B="seems", mostly=mostly
            ),
            "Texts are not in the language given for them. Correct it, or leave it out.",
        ),
        Check(
            "every split has records",
            gxe.ExpectColumnDistinctValuesToEqualSet(column="split", value_set=list(SPLITS)),
            "There are too few records to fill train, validation and test. Add more: with about "
            "150, the gate has the 20 test texts that it needs.",
        ),
    ]


def _all_but(share: float) -> float:
    # A hair less, because 1 - 0.18 is a hair over 0.82.
    return max(1 - share - 1e-9, 0)


def _validator() -> Callable[[pd.DataFrame, Check], dict[str, Any]]:
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("corpus").add_dataframe_asset("records")
    definition = asset.add_batch_definition_whole_dataframe("all")

    def validate(rows: pd.DataFrame, check: Check) -> dict[str, Any]:
        batch = definition.get_batch({"dataframe": rows})
        outcome = batch.validate(check.expectation, result_format="COMPLETE")
        return {
            "name": check.name,
            "expectation": check.expectation.expectation_type,
            "passed": bool(outcome.success),
            "failure": None if outcome.success else check.failure,
            "rows": [int(row) for row in outcome.result.get("unexpected_index_list") or ()],
        }

    return validate
