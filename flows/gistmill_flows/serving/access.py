"""Who may use the server: programs on this machine, or whoever bears its token."""

import os
from dataclasses import dataclass
from hmac import compare_digest

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from gistmill.errors import GistmillError
from gistmill_flows.runtime.guard import LoopbackGuard
from gistmill_flows.workspace.proxies import LOOPBACK_HOSTS

TOKEN_VARIABLE = "GISTMILL_SERVE_TOKEN"


def required_token(host: str) -> str | None:
    """The token that requests must bear. Only a server on loopback may have none."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not token and host not in LOOPBACK_HOSTS:
        raise GistmillError(
            f"Other machines could reach --host {host!r}. Set {TOKEN_VARIABLE} to a secret, such "
            "as the output of: openssl rand -hex 32"
        )
    return token or None


def guarded(app: ASGIApp, token: str | None) -> ASGIApp:
    """A web page doesn't know the token, so with one, any host name is safe."""
    return _TokenGuard(app, token) if token else LoopbackGuard(app)


@dataclass(frozen=True)
class _TokenGuard:
    app: ASGIApp
    token: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self.app
        # /ping says nothing but that the server is up, which a load balancer needs to know.
        if scope["path"] != "/ping" and not self._is_borne(Headers(scope=scope)):
            message = {"error": "Send the server's token, as: Authorization: Bearer TOKEN"}
            app = JSONResponse(message, 401, {"WWW-Authenticate": "Bearer"})
        await app(scope, receive, send)

    def _is_borne(self, headers: Headers) -> bool:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        matches = compare_digest(given.strip().encode("latin-1"), os.fsencode(self.token))
        return scheme.lower() == "bearer" and matches
