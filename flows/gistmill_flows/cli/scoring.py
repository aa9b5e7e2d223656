"""`score`, `summarize` and `evaluate`."""

import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

from typer import Argument, Option

from gistmill.errors import GistmillError, counted
from gistmill_flows.cli import options as o
from gistmill_flows.cli.output import print_json, print_scores, print_table, say

if TYPE_CHECKING:
    from gistmill_flows.scoring.evaluation import EvaluateResult


def score(
    input: Annotated[Path, Argument(help="A file or folder of texts.")],
    out: Annotated[Path, Option(help="The file to write: .jsonl, .csv or .parquet.")],
    model: o.Model = None,
    method: o.Method = None,
    sentences: o.Sentences = None,
    words: o.Words = None,
    chars: o.Chars = None,
    ratio: o.Ratio = None,
    query: o.Query = None,
    language: o.Language = None,
    text_column: o.TextColumn = None,
    id_column: o.IdColumn = None,
    title_column: o.TitleColumn = None,
    topic_column: o.TopicColumn = None,
    encoding: o.Encoding = None,
    keep: Annotated[
        str | None, Option(help="Columns of the input to copy, such as url,date.")
    ] = None,
    max_errors: Annotated[str, Option(help="The share of records that may fail.")] = "1%",
    engine: Annotated[str, Option(help="local, or ray for a cluster.")] = "local",
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Summarize every record of a file or folder."""
    from gistmill_flows.cli.launch import connected
    from gistmill_flows.scoring.arguments import Engine, ScoreArguments
    from gistmill_flows.scoring.request import ScoreRequest

    arguments = ScoreArguments(
        input,
        out,
        model=model,
        method=method,
        sentences=sentences,
        words=words,
        chars=chars,
        ratio=ratio,
        query=query,
        language=language,
        text_column=text_column,
        id_column=id_column,
        title_column=title_column,
        topic_column=topic_column,
        encoding=encoding,
        keep=keep.split(",") if keep else None,
        max_errors=_parse_share(max_errors),
        engine=cast(Engine, engine),  # the request checks it
        workspace=workspace,
    )
    request = ScoreRequest.build(arguments)
    with connected(request.workspace):
        from gistmill_flows.team import score_flow

        if request.model and not Path(request.model).is_dir():
            import_module("gistmill_registry.versions.loading")  # MLflow, while the server starts
        result = score_flow.score.run(request)
    if as_json:
        return print_json(result)
    used = f"{result['model']}/{result['version']}" if result["version"] else result["model"]
    failed = f"; {result['errors']:,} failed" if result["errors"] else ""
    return say(f"Wrote {counted(result['records'], 'row')} from {used} to {out}{failed}.")


def _parse_share(text: str) -> float:
    try:
        return float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        raise GistmillError(f"--max-errors is a share, such as 0.05 or 5%, not {text}.") from None


def summarize(
    files: Annotated[list[Path] | None, Argument(help="By default, standard input.")] = None,
    model: o.Model = None,
    method: o.Method = None,
    sentences: o.Sentences = None,
    words: o.Words = None,
    chars: o.Chars = None,
    ratio: o.Ratio = None,
    query: o.Query = None,
    language: o.Language = None,
    text_column: o.TextColumn = None,
    encoding: o.Encoding = None,
    html: Annotated[bool, Option("--html", help="Print a page with the picks marked.")] = False,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Print one summary of the files together."""
    from gistmill.corpus import ReadOptions
    from gistmill.corpus.story import read_story
    from gistmill.length import Length
    from gistmill.source import Source
    from gistmill_flows.models.choice import choose_model

    length = Length.of(sentences, words, ratio, chars)
    if not files and sys.stdin.isatty():
        raise GistmillError("Name a file, or pipe text in.")
    summarizer = choose_model(model, method, workspace)
    options = ReadOptions(text_column=text_column, encoding=encoding, language=language)
    if model and files:
        from gistmill_flows.data.columns import with_known_columns
        from gistmill_flows.workspace import Workspace

        options = with_known_columns(options, files, Workspace.locate(workspace), model)
    record = read_story(files or [Path("-")], options, query)
    [summary] = summarizer.summarize_sources([Source(record, summarizer.drop)], length)
    if as_json:
        print_json(summarizer.row(record.id, summary))
    elif html:
        from gistmill_flows.reports.pages import summary_page

        say(summary_page(record, summary, summarizer.label).replace("\r", ""))
    else:
        say(summary)


def evaluate(
    corpus: Annotated[Path, Argument(help="Texts with their human summaries.")],
    summaries: Annotated[Path, Argument(help="Rows with an id and a summary, as from `score`.")],
    stem: Annotated[bool, Option("--stem", help="Stem English, as papers do.")] = False,
    stock_tokenizer: Annotated[
        bool, Option("--stock-tokenizer", help="Use rouge-score's own, which keeps only a-z, 0-9.")
    ] = False,
    per_record: Annotated[
        bool, Option("--per-record", help="Count each record once, as papers do, not each story.")
    ] = False,
    by: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Also score each value of it, or month.")
    ] = None,
    fail_under: Annotated[
        float | None, Option(metavar="SCORE", help="Exit 1 if the objective is below this.")
    ] = None,
    text_column: o.TextColumn = None,
    summary_column: o.SummaryColumn = None,
    id_column: o.IdColumn = None,
    topic_column: o.TopicColumn = None,
    date_column: o.DateColumn = None,
    date_order: o.DateOrder = None,
    encoding: o.Encoding = None,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Print ROUGE with confidence intervals."""
    from gistmill.corpus import ReadOptions
    from gistmill.corpus.dates import checked_order
    from gistmill.rouge.measure import Measure
    from gistmill_flows.data.columns import with_known_columns
    from gistmill_flows.scoring import evaluation
    from gistmill_flows.workspace import Workspace

    if fail_under is not None and not 0 <= fail_under <= 100:
        raise GistmillError(f"--fail-under is a score from 0 to 100, not {fail_under:g}.")
    named = {"topic_column": topic_column, "date_column": date_column}
    options = ReadOptions(text_column, summary_column, id_column, encoding, **named)
    options = with_known_columns(options, [corpus], Workspace.locate(workspace))
    measure = Measure("stock" if stock_tokenizer else "unicode", stem)
    result = evaluation.evaluate(
        corpus, summaries, options, measure, by or (), checked_order(date_order), per_record
    )
    print_json(result.to_json()) if as_json else _print_evaluation(result)
    if fail_under is not None and (objective := result.scores.means["objective"]) < fail_under:
        raise GistmillError(f"The objective is {objective:.2f}, which is under {fail_under:g}.")


def _print_evaluation(result: "EvaluateResult") -> None:
    whole, size = result.scores, counted(result.records, "record")
    if whole.stories != result.records:
        size += ", " + counted(whole.stories, "story", "stories")
    rows = [
        [metric, mean, "{:.2f} to {:.2f}".format(*whole.intervals[metric])]
        for metric, mean in whole.means.items()
    ]
    print_table([size, "F1", "95% interval"], rows)
    for column, slices in result.slices.items():
        say()
        lines = [(v, s.means, s.intervals["objective"], s.stories) for v, s in slices.items()]
        print_scores(column, lines, "stories")
