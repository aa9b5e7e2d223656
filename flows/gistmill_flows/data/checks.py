"""The checks that a corpus must pass before anything is trained on it.

To add one, add a `Check` to the list in `_content_checks`. Its Great Expectations rule can name any
field of `IngestedEntry` as a column; a new fact about each record goes there, and measuring.py
fills it in. A limit that users may change goes in `Checks`, in the settings, and in params.yaml.
"""

from dataclasses import dataclass

import great_expectations.expectations as gxe
import pandas as pd

from gistmill.corpus import SPLITS
from gistmill.text.languages import SUPPORTED
from gistmill_flows.data.missing_summaries import NO_SUMMARIES
from gistmill_flows.data.screening import COLUMNS, NO_REFERENCE, NOT_FAULTS
from gistmill_flows.workspace.settings import Checks


@dataclass(frozen=True)
class Check:
    name: str  # shown in the report
    expectation: gxe.Expectation
    failure: str  # the message if it fails: the cause and the next step


def check_groups(
    table: pd.DataFrame, limits: Checks, min_test: int
) -> list[tuple[pd.DataFrame, list[Check]]]:
    """Each group of checks, with the rows of the screened table that it judges.

    A group runs only if those before it passed, so that a failure names its first cause.
    `min_test` is how many test texts the gate needs.
    """
    kept = table[table["problem"].isna()].copy()
    kept["splits_of_story"] = kept.groupby("story")["split"].transform("nunique")
    # Only for a fully supported language is detection trusted over what a record says.
    kept["likely_language"] = kept["detected"].where(
        kept["detected"].isin(SUPPORTED), kept["language"]
    )
    counted = table[~table["problem"].isin(NOT_FAULTS)]
    if table["label_origin"].notna().any():
        # Few records get a label, so the faults are a share of the unlabelled ones too.
        unlabelled = table[table["problem"] == NO_REFERENCE]
        counted = pd.concat([counted, unlabelled.assign(problem=None)])
    return [
        (table, _table_checks()),
        (counted, [_few_set_aside(limits)]),
        (kept, [_references_exist()]),
        *([(kept, [_not_only_corrections()])] if kept["suggested"].any() else []),
        (kept, _content_checks(limits, min_test)),
    ]


def _table_checks() -> list[Check]:
    # An empty table passes most expectations, so its size comes first.
    return [
        Check("rows", gxe.ExpectTableRowCountToBeBetween(min_value=1), "The corpus has no rows."),
        Check(
            "schema",
            gxe.ExpectTableColumnsToMatchSet(column_set=[*COLUMNS, "problem"]),
            "The ingested records lack a field. Run `dvc repro --force`.",
        ),
    ]


def _few_set_aside(limits: Checks) -> Check:
    return Check(
        "few records set aside",
        gxe.ExpectColumnValuesToBeNull(column="problem", mostly=_all_but(limits.max_set_aside)),
        f"Over {limits.max_set_aside:.0%} of the records are unreadable, empty, repeated or "
        "undated. Fix them, or raise checks.max_set_aside in params.yaml.",
    )


def _references_exist() -> Check:
    return Check(
        "references exist",
        gxe.ExpectTableRowCountToBeBetween(min_value=1),
        NO_SUMMARIES,
    )


def _not_only_corrections() -> Check:
    return Check(
        "not only corrections",
        gxe.ExpectColumnDistinctValuesToContainSet(column="split", value_set=["test"]),
        "Corrections of a model's summaries are only trained on, and too few others are left to "
        "test on. Write some with `gistmill review`. If a file's were written with no model's "
        "summary in view, give it to `gistmill feedback` again with --fresh.",
    )


def _content_checks(limits: Checks, min_test: int) -> list[Check]:
    """These judge the records that screening kept."""
    mostly = _all_but(limits.max_misfits)  # the share of records that must pass
    return [
        Check("unique ids", gxe.ExpectColumnValuesToBeUnique(column="id"), "Ids repeat."),
        Check(
            "no repeats",
            gxe.ExpectCompoundColumnsToBeUnique(column_list=["text_key", "query"]),
            "Texts repeat.",
        ),
        Check(
            "no leaks",
            gxe.ExpectColumnValuesToBeBetween(column="splits_of_story", max_value=1),
            "Stories are in several splits.",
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
                column_A="language", column_B="likely_language", mostly=mostly
            ),
            "Texts are not in the language given for them. Correct it, or leave it out.",
        ),
        Check(
            "every split has records",
            gxe.ExpectColumnDistinctValuesToEqualSet(column="split", value_set=list(SPLITS)),
            "There are too few records to fill train, validation and test, once copies and records "
            f"that share a document count as one. Add more: with {3 * min_test}, the gate "
            f"has the {min_test} test texts that it needs.",
        ),
    ]


def _all_but(share: float) -> float:
    # A hair less, because 1 - 0.18 is a hair over 0.82.
    return max(1 - share - 1e-9, 0)
