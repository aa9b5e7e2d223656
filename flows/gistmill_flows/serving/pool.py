"""The worker processes that hold one version of the model."""

import asyncio
import json
import logging
import multiprocessing
import os
import pickle
import socket
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from gistmill.errors import GistmillError
from gistmill.methods import get_method
from gistmill.saving import MANIFEST
from gistmill_flows.serving.messages import Call, Reply
from gistmill_flows.serving.worker import SIZE, ModelFiles, ModelInfo, work

log = logging.getLogger("gistmill")

# Workers are forked from a helper process that has the libraries loaded and runs no threads.
_PROCESSES = multiprocessing.get_context("forkserver")


class _Worker:
    """One process, which is replaced if it dies.

    The event loop talks to it directly: an executor's threads would add to each request's time.
    """

    def __init__(self, files: ModelFiles, max_bytes: int) -> None:
        self._model = files, max_bytes
        self._cleanup: ExitStack | None = None  # None while there is no process

    async def start(self) -> ModelInfo:
        with ExitStack() as cleanup:
            ours, theirs = socket.socketpair()
            with theirs:
                self._reader, self._writer = await asyncio.open_connection(sock=ours)
                cleanup.callback(self._writer.close)
                process = _PROCESSES.Process(target=work, args=(theirs, *self._model))
                process.start()
                cleanup.callback(process.kill)
            if isinstance(loaded := await self._receive(), GistmillError):
                raise loaded
            self._cleanup = cleanup.pop_all()
            return loaded

    async def answer(self, calls: list[Call]) -> list[Reply]:
        if self._cleanup:
            try:
                return await self._ask(calls)
            except GistmillError:
                log.warning("A worker died. Its requests go to a new one.")
        await self.start()
        return await self._ask(calls)

    def stop(self) -> None:
        if self._cleanup:
            self._cleanup.close()
            self._cleanup = None

    async def _ask(self, calls: list[Call]) -> list[Reply]:
        self._writer.write(pickle.dumps(calls))
        return await self._receive()

    async def _receive(self) -> Any:
        try:
            [size] = SIZE.unpack(await self._reader.readexactly(SIZE.size))
            return pickle.loads(await self._reader.readexactly(size))
        except (EOFError, ConnectionError):
            self.stop()
            raise GistmillError("The worker died, perhaps for want of memory.") from None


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
        for each in self._workers:
            each.stop()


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
