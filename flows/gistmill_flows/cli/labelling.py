"""`label`, `review` and `feedback`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from gistmill.errors import counted
from gistmill_flows.cli import options as o
from gistmill_flows.cli.output import print_json, say

_NO_MORE = "The rest have summaries, had an answer dropped, or are copies or of one sentence."

Corpus = Annotated[Path | None, Argument(help="A file or folder of texts. By default the name's.")]


def label(
    teacher: Annotated[str, Option(help="An OpenAI-compatible server's URL, such as URL/v1.")],
    teacher_model: Annotated[str, Option(help="The model to ask there.")],
    corpus: Corpus = None,
    name: Annotated[str | None, Option(help="The model's name. By default the corpus's.")] = None,
    limit: Annotated[int, Option(help="Stop once the name has this many from teachers.")] = 150,
    instructions: Annotated[str | None, Option(help="More for the teacher to follow.")] = None,
    sentences: o.Sentences = None,
    words: o.Words = None,
    chars: o.Chars = None,
    ratio: o.Ratio = None,
    concurrency: Annotated[int, Option(help="Requests at once.")] = 4,
    timeout: Annotated[float, Option(help="Seconds to wait for one answer.")] = 300,
    retries: Annotated[int, Option(help="After a time-out, a 429 or a server's error.")] = 6,
    max_input: Annotated[int, Option(help="The most characters of a record to send.")] = 40_000,
    text_column: o.TextColumn = None,
    summary_column: o.SummaryColumn = None,
    id_column: o.IdColumn = None,
    title_column: o.TitleColumn = None,
    topic_column: o.TopicColumn = None,
    encoding: o.Encoding = None,
    language: o.Language = None,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Ask a language model for summaries to train on. Its key is GISTMILL_TEACHER_KEY."""
    from gistmill_flows.cli.launch import connected
    from gistmill_flows.labelling.teacher.request import LabelArguments, LabelRequest

    arguments = LabelArguments(
        corpus,
        name,
        teacher=teacher,
        teacher_model=teacher_model,
        limit=limit,
        instructions=instructions,
        sentences=sentences,
        words=words,
        chars=chars,
        ratio=ratio,
        concurrency=concurrency,
        timeout=timeout,
        retries=retries,
        max_input=max_input,
        text_column=text_column,
        summary_column=summary_column,
        id_column=id_column,
        title_column=title_column,
        topic_column=topic_column,
        encoding=encoding,
        language=language,
        workspace=workspace,
    )
    request = LabelRequest.build(arguments)
    request.workspace.create()
    with connected(request.workspace):
        from gistmill_flows.labelling.teacher import flow

        result = flow.label.run(request)
    print_json(result) if as_json else _print_label(result, limit)


def _print_label(result: dict[str, Any], limit: int) -> None:
    """`result` is the flow's JSON."""
    name, tokens = result["name"], result["tokens"]
    added = counted(result["added"], "label")
    say(f"Added {added}, so {name} has {result['total']:,} from teachers.")
    say(f"Tokens used: {tokens['prompt']:,} in, {tokens['completion']:,} out.")
    if result["shortened"]:
        say(f"Too long, and summarized from their opening: {result['shortened']:,}.")
    if dropped := ", ".join(f"{count:,} {cause}" for cause, count in result["dropped"].items()):
        say(f"Answers dropped: {dropped}.")
    if result["total"] < limit:
        say("Run it again for those that failed." if result["failed"] else _NO_MORE)
    say(f"Next: gistmill retrain --name {name}")


def review(
    name: o.Name,
    corpus: Corpus = None,
    port: Annotated[int, Option(help="0 takes any free port.")] = 8100,
    text_column: o.TextColumn = None,
    summary_column: o.SummaryColumn = None,
    id_column: o.IdColumn = None,
    title_column: o.TitleColumn = None,
    topic_column: o.TopicColumn = None,
    encoding: o.Encoding = None,
    language: o.Language = None,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Serve a page on which editors pick or write summaries to train on."""
    from gistmill_flows.data.named_corpus import NamedCorpus
    from gistmill_flows.labelling.review.server import serve_review
    from gistmill_flows.workspace import Workspace

    def announce(url: str, articles: int) -> None:
        if as_json:
            print_json({"url": url, "name": name, "articles": articles})
        else:
            say(
                f"Open {url} to review {articles:,} articles. Ctrl-C stops this, and loses nothing."
            )

    reading = {
        "text_column": text_column,
        "summary_column": summary_column,
        "id_column": id_column,
        "title_column": title_column,
        "topic_column": topic_column,
        "encoding": encoding,
        "language": language,
    }
    serve_review(
        NamedCorpus.resolve(Workspace.locate(workspace), name, corpus, reading), port, announce
    )


def feedback(
    name: o.Name,
    file: Annotated[Path, Argument(help="Summaries, each with its record's id or text.")],
    fresh: Annotated[
        bool, Option("--fresh", help="They were written with no model's summary in view.")
    ] = False,
    author: Annotated[str | None, Option(help="Who wrote them. By default your login.")] = None,
    corpus: Annotated[Path | None, Option(help="The ids' texts, if not the name's corpus.")] = None,
    text_column: o.TextColumn = None,
    summary_column: o.SummaryColumn = None,
    id_column: o.IdColumn = None,
    encoding: o.Encoding = None,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Take editors' corrected summaries from a file, to train on."""
    from gistmill_flows.cli.launch import connected
    from gistmill_flows.labelling.feedback.request import FeedbackArguments, FeedbackRequest

    arguments = FeedbackArguments(
        name,
        file,
        fresh=fresh,
        author=author,
        corpus=corpus,
        text_column=text_column,
        summary_column=summary_column,
        id_column=id_column,
        encoding=encoding,
        workspace=workspace,
    )
    request = FeedbackRequest.build(arguments)
    with connected(request.workspace):
        from gistmill_flows.labelling.feedback import flow

        result = flow.feedback.run(request)
    if as_json:
        return print_json(result)
    kind = ("fresh summary", "fresh summaries") if fresh else ("correction",)
    added, total = counted(result["added"], *kind), counted(result["total"], "label")
    say(f"Added {added}, so {name} has {total} from people.")
    if result["unedited"]:
        say(f"Passed over {counted(result['unedited'], 'row')} with the model's own summary.")
    if result["unchanged"] or result["empty"]:
        say(
            f"Rows with nothing new: {result['unchanged']:,}. With no summary: {result['empty']:,}."
        )
    return say(f"Next: gistmill retrain --name {name}")
