"""The MLflow and Prefect UIs on one workspace, on loopback."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from urllib.parse import quote, urlencode

from gistmill_flows.runtime.loopback import start_server
from gistmill_flows.runtime.prefect_server import ensure_secret
from gistmill_flows.team.servers import Server, start_full_prefect, wait_until_up
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.prefect_client import configured_api
from gistmill_registry.store.connection import Store
from gistmill_registry.store.credentials import redacted
from gistmill_registry.store.runs import KIND
from gistmill_registry.versions.models import Models

_BEST_FIRST = {"orderByKey": "metrics.`tuning_objective`", "orderByAsc": "false"}


@contextmanager
def start_uis(
    workspace: Workspace, mlflow_port: int, prefect_port: int
) -> Iterator[tuple[dict[str, str], list[Server]]]:
    """Yields each UI's address once it answers. A team's own servers are linked, not started."""
    workspace.make_private()
    servers: list[Server] = []
    with ExitStack() as stack:
        if api := configured_api():
            flows = redacted(api).removesuffix("/").removesuffix("/api") + "/runs"
        else:
            prefect, servers = stack.enter_context(start_full_prefect(workspace, prefect_port))
            flows = f"{prefect}/sign-in#{ensure_secret(workspace.prefect_home)}"
        store = workspace.ensure_store()
        if store.uri.startswith("http"):
            mlflow = redacted(store.uri).removesuffix("/")
        else:
            mlflow, server = stack.enter_context(_start_mlflow(workspace, store.uri, mlflow_port))
            servers.append(server)
        for server in servers:
            wait_until_up(server)
        yield {**_mlflow_links(mlflow, store), "flows": flows}, servers


def _mlflow_links(address: str, store: Store) -> dict[str, str]:
    """Without `workflowType` the UI hides runs, and without a filter trials crowd out the rest."""

    def link(page: str, **query: str) -> str:
        query = {"workflowType": "machine_learning", **query}
        return f"{address}/#/{page}?{urlencode(query, quote_via=quote, safe='.,')}"

    links = {}
    for name in Models(store).names():
        if not (experiment := Models(store).find_experiment(name)):
            continue
        runs = f"experiments/{experiment.experiment_id}/runs"
        links[f"{name} runs"] = link(runs, searchFilter=f"tags.`{KIND}` != 'trial'")
        links[f"{name} trials"] = link(runs, searchFilter=f"tags.`{KIND}` = 'trial'", **_BEST_FIRST)
    return links | {"models": link("models")}


@contextmanager
def _start_mlflow(workspace: Workspace, uri: str, port: int) -> Iterator[tuple[str, Server]]:
    from mlflow.server import constants

    env = {
        constants.BACKEND_STORE_URI_ENV_VAR: uri,
        constants.REGISTRY_STORE_URI_ENV_VAR: uri,
        constants.ARTIFACT_ROOT_ENV_VAR: (workspace.state / "artifacts").as_uri(),
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
        "MLFLOW_ENABLE_AI_GATEWAY": "false",
    }
    log = workspace.state / "mlflow-server.log"
    with start_server("gistmill_flows.team.mlflow_app", [], env, port, log) as (address, process):
        yield address, Server(process, f"{address}/health", log)
