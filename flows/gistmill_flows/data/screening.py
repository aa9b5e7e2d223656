"""Decides which single records are set aside, and why. `checks` then judges the rest together."""

from collections.abc import Iterable
from dataclasses import fields

import pandas as pd

from gistmill.corpus import SPLITS
from gistmill_flows.data.entries import IngestedEntry

COLUMNS = tuple(field.name for field in fields(IngestedEntry) if field.name != "record")
UNREADABLE, NO_REFERENCE, CORRECTED = "unreadable", "no reference", "corrected later"
COPY, IN_LATER_SPLIT = "a copy", "its story is in a later split"
OUTRANKED, HELD_OUT = "a better label exists", "a correction of a held-out story"
# These are left out, but not counted against the corpus.
NOT_FAULTS = (NO_REFERENCE, CORRECTED, COPY, IN_LATER_SPLIT, OUTRANKED, HELD_OUT)

# A text with more summaries than this is no article but a placeholder, such as a paywall's notice.
_MOST_CORRECTIONS = 5


def screen(entries: Iterable[IngestedEntry]) -> pd.DataFrame:
    """A row for each entry, with a `problem` that is null if the record is fit for use."""
    table = pd.DataFrame(
        [[getattr(entry, c) for c in COLUMNS] for entry in entries], columns=COLUMNS
    )
    table["problem"] = pd.Series(None, index=table.index, dtype=object)

    def kept() -> pd.DataFrame:
        return table[table["problem"].isna()]

    def set_aside(problem: str, which: pd.Series) -> None:
        table.loc[which.index[which.astype(bool)], "problem"] = problem

    set_aside(UNREADABLE, table["error"].notna())
    set_aside("empty", kept()["text_tokens"] == 0)
    set_aside(NO_REFERENCE, kept()["references"] == 0)

    def differs_from_last_of_its_id(column: str) -> pd.Series:
        content = kept()[column].astype(str) + " " + kept()["query"].astype(str)
        return content != content.groupby(kept()["id"]).transform("last")

    set_aside("id reused later", differs_from_last_of_its_id("copy_group"))
    set_aside(COPY, differs_from_last_of_its_id("text_key"))  # an update under the same id
    set_aside("no date", kept()["split"].isna())
    rank = kept()["split"].map(SPLITS.index)
    set_aside(IN_LATER_SPLIT, rank < rank.groupby(kept()["story"]).transform("max"))
    set_aside(HELD_OUT, kept()["suggested"].eq(True) & (kept()["split"] != "train"))
    set_aside(OUTRANKED, _is_outranked(kept()))
    summaries = kept().groupby(["text_key", "query"])["reference_key"]
    outdated = kept()["reference_key"] != summaries.transform("last")
    set_aside(CORRECTED, outdated & (summaries.transform("nunique") <= _MOST_CORRECTIONS))
    set_aside("repeated", outdated[kept().index])
    set_aside(COPY, kept().duplicated(["id", "text_key", "query"], keep="last"))
    set_aside(COPY, kept().sort_values("order_in_story").duplicated(["copy_group", "query"]))
    return table


def _is_outranked(rows: pd.DataFrame) -> pd.Series:
    """Among near copies, a person's label beats the corpus's, and that a teacher's.

    Of two labels of one origin, the later wins.
    """
    origin = rows["label_origin"].map({"teacher": 0, "person": 2}).fillna(1)
    rank = rows.groupby([origin, rows["label_time"].fillna("")]).ngroup()
    return rank < rank.groupby([rows["copy_group"], rows["query"]]).transform("max")
