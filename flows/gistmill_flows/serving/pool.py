"""The worker processes that hold one version of the model."""

import asyncio
import json
import logging
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from gistmill.errors import GistmillError
from gistmill.methods import get_method
from gistmill.saving import MANIFEST
from gistmill_flows.serving import worker
from gistmill_flows.serving.messages import Call, Reply
from gistmill_flows.serving.worker import ModelFiles, ModelInfo

log = logging.getLogger("gistmill")

Result = TypeVar("Result")

# Workers are forked from a helper process that has the libraries loaded and runs no threads.
_PROCESSES = multiprocessing.get_context("forkserver")


class _Worker:
    """One process, which is replaced if it dies."""

    def __init__(self, files: ModelFiles, max_bytes: int) -> None:
        self._model = files, max_bytes
        self._process: ProcessPoolExecutor | None = None

    async def start(self) -> ModelInfo:
        self._process = ProcessPoolExecutor(1, _PROCESSES, worker.set_up)
        try:
            return await self._call(worker.load_model, *self._model)
        except BaseException:
            await self.stop()
            raise

    async def answer(self, calls: list[Call]) -> list[Reply]:
        if self._process:
            try:
                return await self._call(worker.answer, calls)
            except BrokenExecutor:
                log.warning("A worker died. Its requests go to a new one.")
                await self.stop()
        await self.start()
        return await self._call(worker.answer, calls)

    async def stop(self) -> None:
        if process := self._process:
            self._process = None
            await asyncio.to_thread(process.shutdown)

    async def _call(self, function: Callable[..., Result], *arguments: Any) -> Result:
        assert self._process
        return await asyncio.wrap_future(self._process.submit(function, *arguments))


class Pool:
    """Call `start` first, and `stop` last."""

    info: ModelInfo

    def __init__(self, files: ModelFiles, size: int, max_bytes: int) -> None:
        self._files = files
        self._workers = [_Worker(files, max_bytes) for _ in range(size)]
        self._idle = list(self._workers)  # the last one has the warmest caches
        self._vacancies = asyncio.Semaphore(size)

    async def start(self) -> None:
        """Returns when every worker has loaded the model."""
        _configure_processes(self._files.folder, busy_workers=len(self._workers) - 1)
        starts = (each.start() for each in self._workers)
        for result in await asyncio.gather(*starts, return_exceptions=True):
            if isinstance(result, BaseException):
                raise result
            self.info = result

    async def answer(self, calls: list[Call]) -> list[Reply]:
        async with self._vacancies:
            chosen = self._idle.pop()
            try:
                return await chosen.answer(calls)
            finally:
                self._idle.append(chosen)

    async def stop(self) -> None:
        """Lets the batches that are running or waiting finish first."""
        for _ in self._workers:
            await self._vacancies.acquire()
        await asyncio.gather(*(each.stop() for each in self._workers))


def _configure_processes(folder: Path, busy_workers: int) -> None:
    """Takes effect for the first pool, which starts the helper process."""
    os.environ["PYTHONSAFEPATH"] = "1"  # or the helper would import from the current folder
    os.environ.setdefault("OMP_NUM_THREADS", str(max(_cores() // busy_workers, 1)))  # torch's
    # A worker imports the main script again, and with it the commands.
    modules = ["gistmill_flows.cli", "gistmill_flows.serving.preload"]
    with suppress(GistmillError, OSError, LookupError, TypeError, ValueError):  # `load` reports it
        method = get_method(json.loads((folder / MANIFEST).read_bytes())["method"])
        modules += ["gistmill.neural.encoder"] if method.neural else []
    _PROCESSES.set_forkserver_preload(modules)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
