"""Keeps web pages away from a server on loopback.

Any page that the user visits can send requests to 127.0.0.1, and can point its own host name
there to read the answers. A browser names that page in headers which the page can't set.
"""

import re
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

# Any port, since an SSH tunnel may change it.
_LOOPBACK_HOST = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?", re.IGNORECASE)


@dataclass(frozen=True)
class LoopbackGuard:
    """Answers 403 to other hosts and origins, over HTTP and WebSocket."""

    app: ASGIApp
    blocked_paths: tuple[str, ...] = ()  # prefixes that are refused to everyone

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self.app
        if scope["type"] != "lifespan" and (reason := self._refusal(scope)):
            is_http = scope["type"] == "http"
            app = PlainTextResponse(reason, 403) if is_http else WebSocketClose()
        await app(scope, receive, send)

    def _refusal(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not _LOOPBACK_HOST.fullmatch(host):
            return "This server answers only to 127.0.0.1 and localhost."
        if _from_another_page(headers, host):
            return "This server takes no requests from other web pages."
        if scope["path"].startswith(self.blocked_paths):
            return "gistmill turns this feature off."
        return None


def _from_another_page(headers: Headers, host: str) -> bool:
    if "origin" in headers:
        return headers["origin"] != f"http://{host}"
    # An image, a script or a frame is fetched with no Origin. A link may be followed from anywhere.
    is_link = headers.get("sec-fetch-dest") == "document"
    return headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link
