"""Batch scoring: one row a record, in the input's order, all from one model version."""

import logging
import stat
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from gistmill import GistmillError, Summarizer
from gistmill.corpus import ReadOptions, read_corpus
from gistmill.corpus.folders import corpus_files, stamp
from gistmill.hashing import digest
from gistmill.runtime.progress import progress
from gistmill_flows.code_version import code_version
from gistmill_flows.columns import with_known_columns
from gistmill_flows.files import PRIVATE
from gistmill_flows.model_choice import choose_model, in_registry
from gistmill_flows.scoring.batch import Batch, admit
from gistmill_flows.scoring.draft import Draft, open_draft
from gistmill_flows.scoring.drift import BatchSample
from gistmill_flows.scoring.engine import Work, chunks, run_locally
from gistmill_flows.scoring.formats import publish
from gistmill_flows.scoring.ray_engine import run_on_ray
from gistmill_flows.webhook import reporting_failure
from gistmill_flows.workspace_flow import name_run, step, workspace_flow
from gistmill_registry.credentials import describe

log = logging.getLogger("gistmill")


@workspace_flow(admit)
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
    engine: Literal["local", "ray"] = "local",
    workspace: str | Path | None = None,
) -> dict[str, Any]:
    """Summarizes every record of a file or folder."""
    batch, sample = Batch.resolve(**locals()), BatchSample()
    name_run(batch.input.name)
    with reporting_failure(batch.workspace, batch.model or batch.method or "score"):
        summarizer = load_model(batch)
        options = with_known_columns(
            batch.options, [batch.input], batch.workspace.root, batch.model
        )
        terms = _terms(batch, options, summarizer)
        with open_draft(batch.out, terms) as draft:
            summarize_all(batch, options, summarizer, draft, sample)
            if stamp(batch.input) != terms["input"]:
                raise GistmillError(
                    f"{batch.input} changed while it was being read, so nothing was written. Run "
                    "the command again when it is whole."
                )
            write_output(batch, draft)
    result = {
        "out": str(batch.out),
        "records": draft.rows,
        "errors": draft.errors,
        "model": summarizer.name or summarizer.method_name,
        "version": summarizer.version,
    }
    return result | follow_up(batch, result, sample)


def follow_up(batch: Batch, result: dict[str, Any], sample: BatchSample) -> dict[str, Any]:
    """The output is written by now, so trouble here is reported and fails nothing."""
    found: dict[str, Any] = {"drift": None, "retrain": None}
    if batch.model and in_registry(batch.model, batch.workspace.root):
        from gistmill_flows.scoring.monitor import record_batch, trigger_retrain

        try:
            drift = found["drift"] = step("drift")(record_batch)(batch.workspace, result, sample)
            if drift and drift["fired"] and batch.workspace.settings().drift.retrain:
                found["retrain"] = trigger_retrain(batch.workspace, result["model"])
        except Exception as error:
            log.warning("The batch is written, but what follows it failed: %s", describe(error))
    return found


@step("load model")
def load_model(batch: Batch) -> Summarizer:
    return choose_model(batch.model, batch.method, batch.workspace.root)


@step("summarize")
def summarize_all(
    batch: Batch, options: ReadOptions, summarizer: Summarizer, draft: Draft, sample: BatchSample
) -> None:
    draft.resume()
    entries = sample.watch(read_corpus(batch.input, options, references=False))
    run = run_on_ray if batch.engine == "ray" else run_locally
    work = Work(summarizer, batch.length, batch.query)
    with progress("Summarizing", None, draft.rows) as advance:
        for lines, errors in run(work, chunks(islice(entries, draft.rows, None))):
            draft.add(lines, errors)
            advance(len(lines))


@step("write output", retries=0)
def write_output(batch: Batch, draft: Draft) -> None:
    if not draft.rows:
        raise GistmillError(f"{batch.input} has no records, so nothing was written.")
    if draft.errors > batch.max_errors * draft.rows + 1e-9:
        raise GistmillError(
            f"{draft.errors:,} of {draft.rows:,} records failed, so nothing was written. The "
            f"first: {draft.first_error} Mend them, or raise --max-errors."
        )
    publish(draft.path, batch.out, _mode_for_output(batch.input))


def _mode_for_output(source: Path) -> int:
    """Summaries quote their input, so a new output is private unless all of that is public."""
    paths = filter(Path.exists, (source, *corpus_files(source)))
    return 0o666 if all(path.stat().st_mode & stat.S_IROTH for path in paths) else PRIVATE


def _terms(batch: Batch, options: ReadOptions, summarizer: Summarizer) -> dict[str, str]:
    identity = summarizer.name, summarizer.version, summarizer.method_name, summarizer.checksum
    return {
        "input": stamp(batch.input),
        "options": digest(batch.length, batch.query, options),
        "model version": digest(identity),
        "code": code_version(),
    }
