"""Scores a file of summaries against a corpus's references."""

import logging
from collections import defaultdict, deque
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gistmill.corpus import ReadOptions, read_corpus
from gistmill.corpus.columns import normalized_name
from gistmill.corpus.files import extension
from gistmill.corpus.formats import read_rows
from gistmill.errors import GistmillError
from gistmill.rouge.bootstrap import interval
from gistmill.rouge.measure import METRICS, Measure
from gistmill_flows.scoring.formats import unescape_cell

log = logging.getLogger("gistmill")


@dataclass(frozen=True)
class EvaluateResult:
    means: dict[str, float]  # F1 × 100 of each metric
    intervals: dict[str, list[float]]  # of each mean, at 95%
    records: int  # that were scored
    missing: int  # of those, how many had no summary
    left_out: int  # records that were unreadable or had no reference
    tokenizer: str
    stem: bool

    def to_json(self) -> dict[str, Any]:
        return self.means | {name: v for name, v in vars(self).items() if name != "means"}


def evaluate(
    corpus: Path, summaries: Path, options: ReadOptions, measure: Measure
) -> EvaluateResult:
    """Matches summaries to records by id. A record that has no summary scores 0."""
    unmatched = _summaries_by_id(summaries)
    records, texts, unscored, first_error = [], [], 0, None
    for entry in read_corpus(corpus, options):
        # Records that share an id are matched with its summaries in turn.
        text = unmatched[entry.id].popleft() if unmatched[entry.id] else None
        first_error = first_error or entry.error
        if entry.record and entry.record.references:
            records.append(entry.record)
            texts.append(text)
        else:
            unscored += 1
    if not records:
        cause = first_error or "Add a `summary` column, or name yours with --summary-column."
        raise GistmillError(f"No record of {corpus} has a reference. {cause}")
    if (missing := texts.count(None)) == len(texts):
        raise GistmillError(
            f"No summary in {summaries} has the id of a record in {corpus}. Give the --id-column "
            "that `score` had."
        )
    if missing:
        log.warning("%d of %d records have no summary, and score 0", missing, len(records))
    if unscored:
        log.warning("Left out %d unreadable or with no reference. %s", unscored, first_error or "")
    scores = measure.score(records, [text or "" for text in texts], lsum=True)
    columns = dict(zip((*METRICS, "rougeLsum"), scores.T, strict=True))
    keys = [record.text_key for record in records]
    return EvaluateResult(
        means={metric: round(float(values.mean()), 2) for metric, values in columns.items()},
        intervals={
            metric: [round(end, 2) for end in interval(values, keys)]
            for metric, values in columns.items()
        },
        records=len(records),
        missing=missing,
        left_out=unscored,
        tokenizer=measure.tokenizer,
        stem=measure.stem,
    )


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
