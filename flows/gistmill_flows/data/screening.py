"""Decides which records are set aside, and why."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from gistmill.corpus import SPLITS

COLUMNS = (
    "id",
    "origin",
    "error",
    "split",
    "text_key",
    "query",
    "language",
    "detected",
    "text_tokens",
    "references",
    "reference_key",
    "reference_tokens",
    "overlap",
)
NO_REFERENCE, CORRECTED = "no reference", "corrected later"
NO_FAULTS = (NO_REFERENCE, CORRECTED)

# A text with more summaries than this is no article but a placeholder, such as a paywall's notice.
_MOST_CORRECTIONS = 5


def screen(entries: Iterable[dict[str, Any]]) -> pd.DataFrame:
    """One row an entry. Its `problem` is null if the record is fit for use."""
    table = pd.DataFrame([[entry.get(c) for c in COLUMNS] for entry in entries], columns=COLUMNS)
    table["problem"] = pd.Series(None, index=table.index, dtype=object)

    def left() -> pd.DataFrame:
        return table[table["problem"].isna()]

    def set_aside(problem: str, which: pd.Series) -> None:
        table.loc[which.index[which.astype(bool)], "problem"] = problem

    set_aside("unreadable", table["error"].notna())
    set_aside("empty", left()["text_tokens"] == 0)
    set_aside(NO_REFERENCE, left()["references"] == 0)
    # Copies with no id of their own share one. They are repeats or leaks, and are judged below.
    content = left()["text_key"].astype(str) + left()["query"].astype(str)
    set_aside("id reused later", content != content.groupby(left()["id"]).transform("last"))
    rank = left()["split"].map(SPLITS.index)
    set_aside("leaks into a later split", rank < rank.groupby(left()["text_key"]).transform("max"))
    summaries = left().groupby(["text_key", "query"])["reference_key"]
    outdated = left()["reference_key"] != summaries.transform("last")
    set_aside(CORRECTED, outdated & (summaries.transform("nunique") <= _MOST_CORRECTIONS))
    set_aside("repeated", outdated[left().index])
    set_aside("repeated", left().duplicated(["id", "text_key", "query"], keep="last"))
    set_aside("repeated", left().duplicated(["text_key", "query"]))
    return table
