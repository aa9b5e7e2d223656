"""Keeps the model in service up to date: a new version is loaded beside the old, and swapped in."""

import asyncio
import logging
import time
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from gistmill_flows.runtime.errors import is_transient
from gistmill_flows.serving.pool import Pool
from gistmill_flows.serving.sources import ModelSource
from gistmill_flows.serving.worker import ModelFiles
from gistmill_registry.store.credentials import describe_error

log = logging.getLogger("gistmill")

_POLL_SECONDS = 0.25
_RETRY_SECONDS = 10  # before a damaged version is tried again, in case it was repaired


@dataclass(frozen=True)
class _Loaded:
    revision: str
    pool: Pool
    cleanup: AsyncExitStack  # stops the pool, and deletes its copy of the model


@dataclass(frozen=True)
class _Failure:
    revision: str
    message: str
    retry_at: float


class Reloader:
    """Whatever goes wrong after `start`, the version in service goes on, and `problem` says why."""

    _loaded: _Loaded

    def __init__(self, source: ModelSource, processes: int, max_bytes: int) -> None:
        self.problem: str | None = None
        self.swaps = 0
        self._source, self._processes, self._max_bytes = source, processes, max_bytes
        self._failure: _Failure | None = None
        self._stopping = asyncio.Event()
        self._tasks: set[asyncio.Task[None]] = set()  # the polling, and old pools that are ending

    @property
    def pool(self) -> Pool:
        return self._loaded.pool

    async def start(self) -> None:
        self._loaded = await self._load(await asyncio.to_thread(self._source.revision))
        self._tasks.add(asyncio.create_task(self._poll()))

    async def stop(self) -> None:
        self._stopping.set()
        while self._tasks:
            await self._tasks.pop()
        await self._loaded.cleanup.aclose()

    async def _poll(self) -> None:
        while not self._stopping.is_set():
            try:
                problem = await self._update()
            except Exception as error:
                problem = f"The model's source can't be read. {describe_error(error)}"
            if problem and not self.problem:
                log.warning("%s stays in service. %s", self.pool.info.label, problem)
            self.problem = problem
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), _POLL_SECONDS)

    async def _update(self) -> str | None:
        """Swaps in the source's version if it is new. Returns why that doesn't load, if so."""
        revision = await asyncio.to_thread(self._source.revision)
        if revision == self._loaded.revision:
            return None
        failure = self._failure
        if failure and failure.revision == revision and time.monotonic() < failure.retry_at:
            return failure.message
        try:
            new = await self._load(revision)
        except Exception as error:
            message = f"The new version doesn't load. {describe_error(error)}"
            retry_at = time.monotonic() + (0 if is_transient(error) else _RETRY_SECONDS)
            self._failure = _Failure(revision, message, retry_at)
            return message
        if await self._was_rolled_back():
            self._retire(new)
            return None
        self._retire(self._loaded)
        self._loaded, self.swaps = new, self.swaps + 1
        log.info("%s is in service.", new.pool.info.label)
        return None

    async def _was_rolled_back(self) -> bool:
        """Whether the source went back to the version in service while the new one was loading."""
        with suppress(Exception):  # the next poll reports it
            return await asyncio.to_thread(self._source.revision) == self._loaded.revision
        return False

    async def _load(self, revision: str) -> _Loaded:
        async with AsyncExitStack() as cleanup:
            # A copy, so that a worker can be restarted even if the source is gone by then.
            folder = Path(cleanup.enter_context(TemporaryDirectory(prefix="gistmill-")), "model")
            registered_as = await asyncio.to_thread(self._source.fetch, revision, folder)
            pool = Pool(ModelFiles(folder, registered_as), self._processes, self._max_bytes)
            cleanup.push_async_callback(pool.stop)
            await pool.start()
            return _Loaded(revision, pool, cleanup.pop_all())

    def _retire(self, loaded: _Loaded) -> None:
        self._tasks.add(task := asyncio.create_task(loaded.cleanup.aclose()))
        task.add_done_callback(self._tasks.discard)
