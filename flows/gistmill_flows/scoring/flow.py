"""Batch scoring: one row a record, in the input's order, all from one model version."""

import logging
from itertools import islice
from pathlib import Path
from typing import Any

from gistmill import GistmillError, Summarizer
from gistmill.corpus import read_corpus
from gistmill.corpus.reader import corpus_files
from gistmill.hashing import digest
from gistmill.progress import progress
from gistmill_flows.code_version import code_version
from gistmill_flows.model_choice import choose_model
from gistmill_flows.scoring.batch import Batch, connect
from gistmill_flows.scoring.draft import Draft, open_draft
from gistmill_flows.scoring.engine import Work, chunks, run_locally
from gistmill_flows.scoring.formats import publish
from gistmill_flows.workspace_flow import step, workspace_flow

log = logging.getLogger("gistmill")


@workspace_flow(connect)
def score(
    input: str | Path,
    out: str | Path,
    *,
    model: str | None = None,
    method: str | None = None,
    sentences: int | None = None,
    words: int | None = None,
    ratio: float | None = None,
    query: str | None = None,
    language: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
    max_errors: float = 0.01,
    workspace: str | Path | None = None,
) -> dict[str, Any]:
    """Summarizes every record of a file or folder."""
    batch = Batch.resolve(**locals())
    summarizer = load_model(batch)
    with open_draft(batch.out, _terms(batch, summarizer)) as draft:
        summarize_all(batch, summarizer, draft)
        write_output(batch, draft)
    return {
        "out": str(batch.out),
        "records": draft.rows,
        "errors": draft.errors,
        "model": summarizer.name or summarizer.method_name,
        "version": summarizer.version,
    }


@step("load model")
def load_model(batch: Batch) -> Summarizer:
    return choose_model(batch.model, batch.method, batch.workspace.root)


@step("summarize")
def summarize_all(batch: Batch, summarizer: Summarizer, draft: Draft) -> None:
    entries = islice(read_corpus(batch.input, batch.options, references=False), draft.rows, None)
    with progress("Summarizing", None, draft.rows) as advance:
        for lines, errors in run_locally(
            Work(summarizer, batch.length, batch.query), chunks(entries)
        ):
            draft.add(lines, errors)
            advance(len(lines))


@step("write output")
def write_output(batch: Batch, draft: Draft) -> None:
    if not draft.rows:
        raise GistmillError(f"{batch.input} has no records, so nothing was written.")
    if draft.errors > batch.max_errors * draft.rows + 1e-9:
        raise GistmillError(
            f"{draft.errors:,} of {draft.rows:,} records failed, so nothing was written. The "
            f"first: {draft.first_error} Mend them, or raise --max-errors."
        )
    publish(draft.path, batch.out)


def _terms(batch: Batch, summarizer: Summarizer) -> dict[str, str]:
    stats = {str(file): file.stat() for file in corpus_files(batch.input)}
    identity = summarizer.name, summarizer.version, summarizer.method_name, summarizer.checksum
    return {
        "input": digest(
            {name: (s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in stats.items()}
        ),
        "options": digest(batch.length, batch.query, batch.options),
        "model version": digest(identity),
        "code": code_version(),
    }
