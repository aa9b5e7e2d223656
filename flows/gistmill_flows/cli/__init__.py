"""The command line. Each command imports what it needs when it runs, so that start-up is quick."""

import io
import logging
import os
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from gistmill import __version__
from gistmill_flows.cli import (
    champions,
    data,
    forgetting,
    labelling,
    scoring,
    serving,
    team,
    training,
    versions,
)
from gistmill_flows.cli.options import WorkspacePath
from gistmill_flows.cli.output import SafeFormatter
from gistmill_flows.runtime.errors import ERROR_PREFIX, explain, is_transient
from gistmill_flows.runtime.startup import defer_garbage_collection

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None)
for _command in (
    training.retrain,
    labelling.label,
    labelling.review,
    labelling.feedback,
    scoring.score,
    scoring.summarize,
    scoring.evaluate,
    serving.serve,
    versions.models,
    champions.history,
    data.datasets,
    champions.promote,
    champions.rollback,
    versions.compare,
    versions.export,
    versions.prune,
    forgetting.forget,
    team.ui,
    team.schedule,
    team.worker,
    team.migrate,
):
    app.command()(_command)
app.command(hidden=True)(data.stage)


@app.callback(invoke_without_command=True)
def _root(
    workspace: WorkspacePath = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Train, tune, promote and run extractive summarizers."""
    if version:
        print(__version__)
        raise typer.Exit
    if workspace:
        os.environ["GISTMILL_WORKSPACE"] = str(workspace)


def main() -> None:
    _set_up_logging()
    defer_garbage_collection()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser()
    os.environ.setdefault("MPLCONFIGDIR", str(cache / "matplotlib"))
    # By default MLflow waits some four minutes for a server that is down.
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        typer.main.get_command(app)(prog_name="gistmill")
    except Exception as error:
        if (message := explain(error)) is None or os.environ.get("GISTMILL_DEBUG"):
            raise
        logging.getLogger("gistmill").error("%s%s", ERROR_PREFIX, message)
        if is_transient(error):
            os._exit(1)  # or Prefect would try for minutes to send its last events to a dead server
        sys.exit(1)


def _set_up_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(SafeFormatter())
    log = logging.getLogger("gistmill")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    if not os.environ.get("GISTMILL_DEBUG"):
        # The libraries' own logs, tracebacks included, still reach Prefect's UI.
        logging.lastResort = logging.NullHandler()
        os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
        os.environ.setdefault("MLFLOW_LOGGING_LEVEL", "ERROR")
        os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")
