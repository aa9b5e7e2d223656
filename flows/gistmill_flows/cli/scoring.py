"""`score`, `summarize` and `evaluate`."""

import sys
from pathlib import Path
from typing import Annotated, cast

from typer import Argument, Option

from gistmill.errors import GistmillError
from gistmill_flows.cli import options as o
from gistmill_flows.cli.output import print_json, print_table, say


def score(
    input: Annotated[Path, Argument(help="A file or folder of texts.")],
    out: Annotated[Path, Option(help="The file to write: .jsonl, .csv or .parquet.")],
    model: o.Model = None,
    method: o.Method = None,
    sentences: o.Sentences = None,
    words: o.Words = None,
    ratio: o.Ratio = None,
    query: o.Query = None,
    language: o.Language = None,
    text_column: o.TextColumn = None,
    id_column: o.IdColumn = None,
    encoding: o.Encoding = None,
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
        ratio=ratio,
        query=query,
        language=language,
        text_column=text_column,
        id_column=id_column,
        encoding=encoding,
        max_errors=_parse_share(max_errors),
        engine=cast(Engine, engine),  # the request checks it
        workspace=workspace,
    )
    request = ScoreRequest.build(arguments)
    with connected(request.workspace):
        from gistmill_flows.team import score_flow

        result = score_flow.score.run(request)
    if as_json:
        return print_json(result)
    used = f"{result['model']}/{result['version']}" if result["version"] else result["model"]
    failed = f"; {result['errors']:,} have an error" if result["errors"] else ""
    return say(f"Wrote {result['records']:,} rows from {used} to {out}{failed}.")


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

    length = Length.of(sentences, words, ratio)
    if not files and sys.stdin.isatty():
        raise GistmillError("Name a file, or pipe text in.")
    summarizer = choose_model(model, method, workspace)
    options = ReadOptions(text_column=text_column, encoding=encoding, language=language)
    if model and files:
        from gistmill_flows.data.columns import with_known_columns
        from gistmill_flows.workspace import Workspace

        options = with_known_columns(options, files, Workspace.locate(workspace), model)
    record = read_story(files or [Path("-")], options, query)
    [summary] = summarizer.summarize_sources([Source(record)], length)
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
    text_column: o.TextColumn = None,
    summary_column: o.SummaryColumn = None,
    id_column: o.IdColumn = None,
    encoding: o.Encoding = None,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Print ROUGE with confidence intervals."""
    from gistmill.corpus import ReadOptions
    from gistmill.rouge.measure import Measure
    from gistmill_flows.data.columns import with_known_columns
    from gistmill_flows.scoring import evaluation
    from gistmill_flows.workspace import Workspace

    options = ReadOptions(text_column, summary_column, id_column, encoding)
    options = with_known_columns(options, [corpus], Workspace.locate(workspace))
    measure = Measure("stock" if stock_tokenizer else "unicode", stem)
    result = evaluation.evaluate(corpus, summaries, options, measure)
    if as_json:
        return print_json(result.to_json())
    rows = [
        [metric, mean, "{:.2f} to {:.2f}".format(*result.intervals[metric])]
        for metric, mean in result.means.items()
    ]
    return print_table([f"{result.records:,} records", "F1", "95% interval"], rows)
