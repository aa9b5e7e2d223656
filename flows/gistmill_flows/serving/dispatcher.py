"""Queues requests, and hands them to the workers in batches.

Short and long requests have a queue each. Either queue keeps at most N workers busy, and a pool
has N + 1, so neither kind waits for the other to finish.
"""

import asyncio
import logging
import math
from collections.abc import Callable

from gistmill_flows.serving.messages import Call, HttpError, Reply, is_long
from gistmill_flows.serving.reloader import Reloader
from gistmill_registry.store.credentials import describe_error

log = logging.getLogger("gistmill")

_LARGEST_BATCH = 32  # short requests

_Queue = asyncio.Queue[tuple[Call, asyncio.Future[Reply]]]


class Dispatcher:
    def __init__(self, reloader: Reloader, workers: int, on_batch: Callable[[int], None]) -> None:
        self._reloader, self._workers, self._on_batch = reloader, workers, on_batch
        self._short, self._long = _Queue(), _Queue()

    async def answer(self, call: Call) -> Reply:
        reply: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        queue = self._long if is_long(call.media_type, len(call.body)) else self._short
        queue.put_nowait((call, reply))
        return await reply

    async def run(self) -> None:
        """Works until it is cancelled."""
        async with asyncio.TaskGroup() as tasks:
            for _ in range(self._workers):
                tasks.create_task(self._drain(self._short, _LARGEST_BATCH))
                tasks.create_task(self._drain(self._long, 1))

    async def _drain(self, queue: _Queue, largest_batch: int) -> None:
        while True:
            await self._send_batch(queue, largest_batch)

    async def _send_batch(self, queue: _Queue, largest_batch: int) -> None:
        """A batch is one worker's share of what is waiting. No request waits for company."""
        batch = [await queue.get()]
        size = min(math.ceil((1 + queue.qsize()) / self._workers), largest_batch)
        batch += [queue.get_nowait() for _ in range(size - 1)]
        self._on_batch(size)
        calls = [call for call, _ in batch]
        try:
            replies = await self._reloader.pool.answer(calls)
        except Exception as error:
            failure = HttpError(500, describe_error(error))
            log.error("%s", failure)
            replies = [failure.reply(call.route) for call in calls]
        for (_, waiting), reply in zip(batch, replies, strict=True):
            if not waiting.cancelled():
                waiting.set_result(reply)
