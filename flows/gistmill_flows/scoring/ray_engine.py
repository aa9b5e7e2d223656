"""Shards a batch over a Ray cluster: the one at `RAY_ADDRESS`, or else a local one."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from gistmill.corpus import Entry
from gistmill_flows.runtime.environment import temporary_variables
from gistmill_flows.runtime.errors import TransientError
from gistmill_flows.runtime.process_pool import TASKS_PER_WORKER, in_order
from gistmill_flows.scoring.chunks import ChunkScorer, ScoredChunk

_RETRIES = 5  # for a chunk whose node dies

_loaded: dict[str, ChunkScorer] = {}  # in a worker: the last one, by its reference


def run_on_ray(scorer: ChunkScorer, stream: Iterator[list[Entry]]) -> Iterator[ScoredChunk]:
    with _cluster() as ray:
        # Inside a list, the reference reaches a task as it is, so a worker can keep the model.
        model = [ray.put(scorer)]
        task = ray.remote(max_retries=_RETRIES)(_score_chunk)
        window = TASKS_PER_WORKER * max(int(ray.cluster_resources().get("CPU", 1)), 1)
        try:
            yield from in_order((task.remote(model, chunk) for chunk in stream), ray.get, window)
        except ray.exceptions.RayTaskError as error:
            raise error.cause from error
        except ray.exceptions.RayError as error:
            raise TransientError(f"Ray failed: {error}") from error


def _score_chunk(model: list[Any], chunk: list[Entry]) -> ScoredChunk:
    import ray

    if (key := model[0].hex()) not in _loaded:
        _loaded.clear()
        _loaded[key] = ray.get(model[0])
    return _loaded[key].score(chunk)


@contextmanager
def _cluster() -> Iterator[Any]:
    address = os.environ.get("RAY_ADDRESS")
    if not address:
        # Ray reads this when it is imported, and then binds to loopback alone.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    import ray
    from ray._private import ray_constants

    if ray.is_initialized():  # the caller's own connection
        yield ray
        return
    # Under `uv run`, Ray would upload the current folder to the cluster.
    ray_constants.RAY_ENABLE_UV_RUN_RUNTIME_ENV = False
    quiet: dict[str, Any] = {"log_to_driver": False, "logging_level": "ERROR"}
    if address:
        ray.init(address, **quiet)
    else:
        with without_metadata_requests():
            ray.init("local", include_dashboard=False, **quiet)
    try:
        yield ray
    finally:
        ray.shutdown()


@contextmanager
def without_metadata_requests() -> Iterator[None]:
    """Keeps the Ray processes that start within it from contacting other hosts.

    A head node asks cloud metadata services where it runs, even with usage reports off. It does
    so by plain HTTP, so a proxy that refuses every connection stops it.
    """
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        with temporary_variables({"http_proxy": proxy, "no_proxy": "127.0.0.1,localhost"}):
            yield
