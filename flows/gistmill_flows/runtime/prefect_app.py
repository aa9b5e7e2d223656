"""The program that `start_prefect` runs: Prefect's server behind the loopback guard.

Its arguments are the listening socket's number, `full` or `temporary`, and the cache folder.
"""

import socket
import sys
from pathlib import Path

import uvicorn
from filelock import FileLock
from starlette.responses import HTMLResponse
from starlette.routing import Route

from gistmill_flows.runtime.guard import LoopbackGuard
from gistmill_flows.runtime.startup import defer_garbage_collection

# Exists while the database is first created. Prefect can't use a schema that was left half made,
# and such a database holds nothing, so it is deleted.
_UNFINISHED = Path("unfinished")
# Does what Prefect's login form does, with the password that follows the # in a link from `ui`.
_SIGN_IN = """<!doctype html><script>
localStorage.setItem("prefect-password", btoa(location.hash.slice(1)));
location.replace("/runs");
</script>"""


class _Server(uvicorn.Server):
    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        from gistmill_flows.runtime.prefect_database import create_database

        # Two servers that migrate one database at once would race.
        with FileLock(Path("startup.lock").absolute()):
            if _UNFINISHED.exists() or not Path("prefect.db").exists():
                _UNFINISHED.touch()
                for leftover in Path().glob("prefect.db*"):
                    leftover.unlink()
                await create_database(Path("prefect.db"), cache=Path(sys.argv[3]))
            await super().startup(sockets)
            if self.started:
                _UNFINISHED.unlink(missing_ok=True)


if __name__ == "__main__":
    defer_garbage_collection()
    from prefect.server.api.server import create_app

    app = create_app(ephemeral=sys.argv[2] == "temporary", final=True)
    app.router.routes.insert(0, Route("/sign-in", lambda request: HTMLResponse(_SIGN_IN)))
    config = uvicorn.Config(
        LoopbackGuard(app), log_level="error", lifespan="on", timeout_graceful_shutdown=3
    )
    _Server(config).run([socket.socket(fileno=int(sys.argv[1]))])
