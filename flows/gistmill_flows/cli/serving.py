"""`serve`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from gistmill_flows.cli import options as o
from gistmill_flows.cli.output import print_json, say

if TYPE_CHECKING:
    from gistmill_flows.serving.sources import ModelSource


def serve(
    model: Annotated[str, Argument(help="NAME, NAME@ALIAS, NAME/VERSION or an exported folder.")],
    host: Annotated[str, Option(help="Any but loopback needs GISTMILL_SERVE_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    workers: Annotated[int, Option(min=1, help="Processes that summarize at once.")] = 1,
    max_requests: Annotated[int, Option(min=2, help="In progress; more get a 503.")] = 256,
    max_megabytes: Annotated[int, Option(min=1, help="Of one body; more gets a 413.")] = 32,
    workspace: o.WorkspacePath = None,
    as_json: o.Json = False,
) -> None:
    """Answer requests over HTTP, and follow promotions and rollbacks."""
    from gistmill_flows.serving.access import required_token
    from gistmill_flows.serving.admission import Admission
    from gistmill_flows.serving.server import listen, run_server

    def announce(url: str, label: str) -> None:
        if as_json:
            print_json({"url": url, "serving": label})
        else:
            say(f"Serving {label} at {url}")

    token, admission = required_token(host), Admission(max_requests, max_megabytes * 10**6)
    source = _source(model, workspace)
    with listen(host, port) as listener:
        run_server(source, listener, workers, admission, token, announce)


def _source(model: str, workspace: Path | None) -> "ModelSource":
    from gistmill_flows.models.choice import in_registry
    from gistmill_flows.serving.sources import FolderSource
    from gistmill_flows.workspace import Workspace
    from gistmill_registry.versions.reference import ModelReference

    if not in_registry(model, workspace):
        return FolderSource(Path(model).expanduser())
    # The server asks again in a moment anyway, and should soon notice a registry that is down.
    os.environ["MLFLOW_HTTP_REQUEST_MAX_RETRIES"] = "0"
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_TIMEOUT", "10")
    place = Workspace.open(workspace)
    from gistmill_flows.models.registry_source import RegistrySource

    return RegistrySource(place, place.ensure_store(), ModelReference.parse(model))
