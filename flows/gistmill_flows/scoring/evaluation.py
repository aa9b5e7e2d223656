"""Scores a file of summaries against a corpus's references."""

import logging
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from gistmill.corpus import Entry, ReadOptions, read_corpus
from gistmill.corpus.columns import normalized_name
from gistmill.corpus.dates import DateOrder
from gistmill.corpus.files import extension
from gistmill.corpus.formats import read_rows
from gistmill.corpus.formulas import unescape_cell
from gistmill.errors import GistmillError
from gistmill.rouge.measure import METRICS, Measure
from gistmill.stories.grouping import find_stories
from gistmill.stories.scores import slice_means, story_interval, story_means
from gistmill_flows.data.outputs import has_texts, is_score_output
from gistmill_flows.scoring.slice_labels import slice_labels

log = logging.getLogger("gistmill")

_COLUMNS = (*METRICS, "rougeLsum", "objective")


@dataclass(frozen=True)
class Scores:
    means: dict[str, float]  # F1 × 100 of each metric, and the objective
    intervals: dict[str, list[float]]  # of each mean, at 95%
    stories: int

    @classmethod
    def of(cls, by_story: np.ndarray) -> Self:
        """From (stories, `_COLUMNS`)."""
        columns = dict(zip(_COLUMNS, by_story.T, strict=True))
        means = {name: round(float(values.mean()), 2) for name, values in columns.items()}
        return cls(means, {name: story_interval(v) for name, v in columns.items()}, len(by_story))

    def to_json(self) -> dict[str, Any]:
        return self.means | {"intervals": self.intervals, "stories": self.stories}


@dataclass(frozen=True)
class EvaluateResult:
    scores: Scores
    slices: dict[str, dict[str | None, Scores]]  # by column, and then by value
    records: int  # that were scored
    missing: int  # of those, how many had no summary
    left_out: int  # records that were unreadable or had no reference
    tokenizer: str
    stem: bool

    def to_json(self) -> dict[str, Any]:
        slices = {
            column: [{"value": value} | scores.to_json() for value, scores in by_value.items()]
            for column, by_value in self.slices.items()
        }
        rest = {name: value for name, value in vars(self).items() if name != "scores"}
        return self.scores.to_json() | rest | {"slices": slices}


def evaluate(
    corpus: Path,
    summaries: Path,
    options: ReadOptions,
    measure: Measure,
    by: Sequence[str] = (),
    date_order: DateOrder | None = None,
    per_record: bool = False,
) -> EvaluateResult:
    """Matches summaries to records by id. A record that has no summary scores 0.

    Each story counts once, or with `per_record` each record. `by` names the columns to slice by.
    """
    try:
        entries, texts, unscored = _matched(corpus, summaries, options, by)
    except GistmillError:
        if is_score_output(corpus) and not has_texts(corpus, options):
            hint = f"{corpus} holds the rows of `score`. Name the corpus first."
            raise GistmillError(hint) from None
        raise
    records = [entry.checked() for entry in entries]
    if (missing := texts.count(None)) == len(texts):
        raise GistmillError(
            f"No summary in {summaries} has the id of a record in {corpus}. Give the --id-column "
            "that `score` had."
        )
    if missing:
        log.warning("%d of %d records have no summary, and score 0", missing, len(records))
    labels = {column: slice_labels(entries, column, date_order) for column in by}
    scores = measure.score(records, [text or "" for text in texts], lsum=True)
    scores = np.column_stack([scores, measure.value(scores)])
    stories = range(len(records)) if per_record else [m.story for m in find_stories(records)]
    return EvaluateResult(
        scores=Scores.of(story_means(scores, stories)),
        slices={
            column: {v: Scores.of(rows) for v, rows in slice_means(scores, stories, each).items()}
            for column, each in labels.items()
        },
        records=len(records),
        missing=missing,
        left_out=unscored,
        tokenizer=measure.tokenizer,
        stem=measure.stem,
    )


def _matched(
    corpus: Path, summaries: Path, options: ReadOptions, by: Sequence[str]
) -> tuple[list[Entry], list[str | None], int]:
    """The entries that have a reference, the summary of each, and how many others there are."""
    unmatched = _summaries_by_id(summaries)
    entries, texts, unscored, first_error = [], [], 0, None
    for entry in read_corpus(corpus, options, keep=by):
        # Records that share an id are matched with its summaries in turn.
        text = unmatched[entry.id].popleft() if unmatched[entry.id] else None
        first_error = first_error or entry.error
        if entry.record and entry.record.references:
            entries.append(entry)
            texts.append(text)
        else:
            unscored += 1
    if not entries:
        cause = first_error or "Add a `summary` column, or name yours with --summary-column."
        raise GistmillError(f"No record of {corpus} has a reference. {cause}")
    if unscored:
        log.warning("Left out %d unreadable or with no reference. %s", unscored, first_error or "")
    return entries, texts, unscored


def _summaries_by_id(path: Path) -> defaultdict[str, deque[str | None]]:
    found: defaultdict[str, deque[str | None]] = defaultdict(deque)
    unescape = unescape_cell if extension(path) == ".csv" else str
    for where, row in read_rows(path, ReadOptions(text_column="summary")):
        if isinstance(row, str):
            raise GistmillError(f"{path}, {where}: {row}.")
        cells = {normalized_name(name): value for name, value in row.items()}
        summary = cells.get("summary")
        if "id" not in cells or not (isinstance(summary, str) or cells.get("error")):
            raise GistmillError(f"{path}, {where}: a row needs an `id` and a `summary` of text.")
        found[unescape(str(cells["id"]).strip())].append(summary and unescape(summary))
    return found
