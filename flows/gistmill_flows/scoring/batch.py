"""Batch scoring: one row a record, in the input's order, all from one model version."""

import logging
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path

from gistmill.corpus import ReadOptions, read_corpus
from gistmill.corpus.chunks import chunks
from gistmill.corpus.folders import corpus_files, stat_hash
from gistmill.errors import GistmillError
from gistmill.hashing import digest
from gistmill.runtime.progress import progress
from gistmill.summarizer import Summarizer
from gistmill_flows.data.columns import with_known_columns
from gistmill_flows.data.drift import BatchSample
from gistmill_flows.models.choice import choose_model, in_registry
from gistmill_flows.runtime.tasks import step
from gistmill_flows.runtime.webhook import reporting_failure
from gistmill_flows.scoring.chunks import ChunkScorer
from gistmill_flows.scoring.draft import Draft, ResumeKey, claim_draft
from gistmill_flows.scoring.formats import publish
from gistmill_flows.scoring.kept_columns import checking_columns
from gistmill_flows.scoring.local_engine import run_locally
from gistmill_flows.scoring.ray_engine import run_on_ray
from gistmill_flows.scoring.request import ScoreRequest
from gistmill_flows.scoring.result import ScoreResult
from gistmill_flows.workspace.code_version import installed_version
from gistmill_flows.workspace.files import PRIVATE
from gistmill_registry.store.credentials import describe_error

log = logging.getLogger("gistmill")


def score_batch(request: ScoreRequest) -> ScoreResult:
    """Writes the output. For a registered model, it then measures drift and logs the batch."""
    workspace, sample = request.workspace, BatchSample()
    with reporting_failure(workspace, request.model or request.arguments.method or "score"):
        summarizer = load_model(request)
        options = with_known_columns(request.options, [request.input], workspace, request.model)
        key = resume_key(request, options, summarizer)
        with claim_draft(request.out, key) as draft:
            summarize_all(request, options, summarizer, draft, sample)
            if stat_hash(request.input) != key["input"]:
                raise GistmillError(
                    f"{request.input} changed while it was being read, so nothing was written. Run "
                    "the command again when it is complete."
                )
            write_output(request, draft)
    model = summarizer.name or summarizer.method_name
    result = ScoreResult(str(request.out), draft.rows, draft.errors, model, summarizer.version)
    if request.model and in_registry(request.model, workspace.root):
        from gistmill_flows.scoring.monitor import record_batch

        with warning_on_failure():
            result = replace(result, drift=record_batch(workspace, result, sample))
    return result


@contextmanager
def warning_on_failure() -> Iterator[None]:
    """For the steps after the output is written, whose failure mustn't fail the batch."""
    try:
        yield
    except Exception as error:
        log.warning("The batch is written, but what follows it failed: %s", describe_error(error))


@step("load model")
def load_model(request: ScoreRequest) -> Summarizer:
    return choose_model(request.model, request.arguments.method, request.workspace.root)


def resume_key(request: ScoreRequest, options: ReadOptions, summarizer: Summarizer) -> ResumeKey:
    identity = summarizer.name, summarizer.version, summarizer.method_name, summarizer.checksum
    return {
        "input": stat_hash(request.input),
        "options": digest(request.length, request.arguments.query, options, request.keep),
        "model version": digest(identity, summarizer.drop),
        "code": installed_version(),
    }


@step("summarize")
def summarize_all(
    request: ScoreRequest,
    options: ReadOptions,
    summarizer: Summarizer,
    draft: Draft,
    sample: BatchSample,
) -> None:
    draft.resume()
    read = read_corpus(request.input, options, references=False, keep=request.keep)
    entries = sample.sampling(checking_columns(read, request.keep))
    run = run_on_ray if request.arguments.engine == "ray" else run_locally
    scorer = ChunkScorer(summarizer, request.length, request.arguments.query, request.keep)
    with progress("Summarizing", None, draft.rows) as advance:
        for lines, errors in run(scorer, chunks(islice(entries, draft.rows, None))):
            draft.add(lines, errors)
            advance(len(lines))


@step("write output", retries=0)
def write_output(request: ScoreRequest, draft: Draft) -> None:
    if not draft.rows:
        raise GistmillError(f"{request.input} has no records, so nothing was written.")
    if draft.errors > request.arguments.max_errors * draft.rows + 1e-9:
        raise GistmillError(
            f"{draft.errors:,} of {draft.rows:,} records failed, so nothing was written. The "
            f"first: {draft.first_error} Fix them, or raise --max-errors."
        )
    publish(draft.path, request.out, _mode_for_output(request.input), request.keep)


def _mode_for_output(source: Path) -> int:
    """Summaries quote their input, so a new output is private unless all of that is public."""
    paths = filter(Path.exists, (source, *corpus_files(source)))
    return 0o666 if all(path.stat().st_mode & stat.S_IROTH for path in paths) else PRIVATE
