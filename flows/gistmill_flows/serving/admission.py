"""Bounds the requests in progress, and so the memory that they take."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from starlette.requests import ClientDisconnect, Request

from gistmill_flows.serving.messages import HttpError, is_long

_LARGEST_BODIES = 4  # long requests together may hold this many of the largest size
_UPLOAD_SECONDS = 60  # or a client that stalls would keep its place for ever
_BUSY = "The server is busy. Try again in a moment."


@dataclass
class Admission:
    """Long requests get at most half of the places, so that they never crowd out short ones."""

    max_requests: int
    max_bytes: int  # of one body
    requests: int = 0  # in progress
    _long_sizes: dict[int, int] = field(default_factory=dict)  # bytes, by the request's `id`

    @asynccontextmanager
    async def admitted(self, request: Request, media_type: str) -> AsyncIterator[bytes]:
        """Yields the body, and holds a place for it. If there is no room, it refuses at once."""
        if self.requests >= self.max_requests:
            raise HttpError(503, _BUSY)
        self.requests += 1
        try:
            yield await self._read(request, media_type)
        finally:
            self.requests -= 1
            self._long_sizes.pop(id(request), None)

    async def _read(self, request: Request, media_type: str) -> bytes:
        declared, body = int(request.headers.get("content-length", 0)), bytearray()
        self._reserve(request, media_type, declared)
        try:
            async with asyncio.timeout(_UPLOAD_SECONDS):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > declared:  # a body in chunks declares no size
                        self._reserve(request, media_type, len(body))
        except (TimeoutError, ClientDisconnect):
            raise HttpError(408, f"The body didn't arrive in {_UPLOAD_SECONDS} seconds.") from None
        return bytes(body)

    def _reserve(self, request: Request, media_type: str, size: int) -> None:
        if size > self.max_bytes:
            raise HttpError(
                413, f"The body is past the limit of {self.max_bytes:,} bytes. Split it."
            )
        if is_long(media_type, size):
            self._long_sizes[id(request)] = size
            too_many = len(self._long_sizes) > self.max_requests // 2
            if too_many or sum(self._long_sizes.values()) > _LARGEST_BODIES * self.max_bytes:
                raise HttpError(503, _BUSY)
