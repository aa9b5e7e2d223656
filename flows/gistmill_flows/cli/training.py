"""`retrain`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from gistmill.errors import GistmillError
from gistmill_flows.cli import options as o
from gistmill_flows.cli.output import pause_notice, print_json, print_scores, say


def retrain(
    corpus: Annotated[
        Path | None, Argument(help="A file or folder of texts with summaries or labels.")
    ] = None,
    name: Annotated[str | None, Option(help="The model's name. By default the corpus's.")] = None,
    methods: Annotated[str | None, Option(help="Methods to try this time, as A,B.")] = None,
    trials: Annotated[int | None, Option(help="Trials for each method, this time.")] = None,
    promote: Annotated[bool, Option(help="Whether a winner becomes champion.")] = True,
    fail_unless_promoted: Annotated[
        bool, Option("--fail-unless-promoted", help="Exit 1 if this run makes no new champion.")
    ] = False,
    split: Annotated[
        str | None, Option(help="date tests on the newest stories, and hash on a random share.")
    ] = None,
    sentences: o.Sentences = None,
    words: o.Words = None,
    chars: o.Chars = None,
    ratio: o.Ratio = None,
    text_column: o.TextColumn = None,
    summary_column: o.SummaryColumn = None,
    id_column: o.IdColumn = None,
    title_column: o.TitleColumn = None,
    topic_column: o.TopicColumn = None,
    date_column: o.DateColumn = None,
    date_order: o.DateOrder = None,
    encoding: o.Encoding = None,
    language: o.Language = None,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Tune each method on a corpus, and promote the best if it wins."""
    from gistmill_flows.cli.launch import connected
    from gistmill_flows.training.arguments import RetrainArguments
    from gistmill_flows.training.request import RetrainRequest

    arguments = RetrainArguments(
        corpus,
        name,
        methods=(methods or "").replace(",", " ").split() or None,
        trials=trials,
        promote=promote,
        sentences=sentences,
        words=words,
        chars=chars,
        ratio=ratio,
        text_column=text_column,
        summary_column=summary_column,
        id_column=id_column,
        title_column=title_column,
        topic_column=topic_column,
        date_column=date_column,
        date_order=date_order,
        split=split,
        encoding=encoding,
        language=language,
        workspace=workspace,
    )
    request = RetrainRequest.build(arguments)
    request.workspace.create()
    with connected(request.workspace):
        from gistmill_flows.training import flow

        result = flow.retrain.run(request)
    print_json(result) if as_json else _print_retrain(result)
    if fail_unless_promoted and not result["promoted"]:
        raise GistmillError("Nothing was promoted, and --fail-unless-promoted was given.")


def _print_retrain(result: dict[str, Any]) -> None:
    """`result` is the flow's JSON."""
    name, lines = result["name"], result["leaderboard"]
    say(f"\nLeaderboard of {name}, on validation")
    done = [line for line in lines if "error" not in line]
    rows = [(n["method"], n["validation"], n["interval"], n["length"]) for n in done]
    print_scores("method", rows, "length")
    for line in lines:
        if "error" in line:
            say(f"{line['method']} failed: {line['error']}")
    say(f"\n{result['reason']}")
    if result["champion"]:
        tense = "now" if result["promoted"] else "still"
        say(f"The champion is {tense} {name}/{result['champion']}.")
    if result["paused"]:
        say(pause_notice(name))
    say(f"Report: {result['report']}")
