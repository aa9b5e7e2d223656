"""The review page's routes: its files, and `POST /api/ACTION`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from gistmill.errors import GistmillError, unknown
from gistmill_flows.data.labels.store import checked_author
from gistmill_flows.labelling.review.service import ReviewService
from gistmill_flows.runtime.errors import explain
from gistmill_flows.runtime.guard import LoopbackGuard

_STATIC = Path(__file__).with_name("static")
_LONGEST_SUMMARY = 100_000  # characters
_LARGEST_BODY = 1_000_000  # bytes
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}


class _Body(BaseModel):
    editor: str
    key: str = ""
    text: Annotated[str, Field(max_length=_LONGEST_SUMMARY)] = ""


def review_app(service: ReviewService, on_save: Callable[[], None]) -> ASGIApp:
    def act(action: str, body: _Body) -> dict[str, Any]:
        editor = checked_author(body.editor)
        match action:
            case "open":
                return service.open(editor, body.key)
            case "draft":
                service.draft(editor, body.key, body.text)
            case "skip":
                service.skip(editor, body.key)
            case "save":
                service.save(editor, body.key, body.text)
                on_save()
            case _:
                raise unknown("action", action, ("open", "draft", "skip", "save"))
        return {}

    async def api(request: Request) -> Response:
        try:
            body = _Body.model_validate_json(await _read_body(request))
            reply = await run_in_threadpool(act, request.path_params["action"], body)
        except ValidationError as error:
            return JSONResponse({"error": f"{error.errors()[0]['msg']}."}, 422, _HEADERS)
        except (GistmillError, OSError) as error:  # such as a full disk
            status = 422 if isinstance(error, GistmillError) else 500
            return JSONResponse({"error": explain(error)}, status, _HEADERS)
        return JSONResponse(reply, headers=_HEADERS)

    files = {f"/{file.name}": file for file in _STATIC.iterdir()} | {"/": _STATIC / "index.html"}

    async def static(request: Request) -> Response:
        return FileResponse(files[request.url.path], headers=_HEADERS)

    routes = [Route("/api/{action}", api, methods=["POST"]), *(Route(p, static) for p in files)]
    return LoopbackGuard(Starlette(routes=routes))


async def _read_body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _LARGEST_BODY:
            raise GistmillError(f"A summary may have at most {_LONGEST_SUMMARY:,} characters.")
    return bytes(body)
