"""What passes between the HTTP process and a worker."""

import json
from dataclasses import dataclass
from typing import Any, Literal

RouteName = Literal["summarize", "invocations"]

PARQUET = "application/vnd.apache.parquet"
_LONGEST_SHORT_BODY = 64_000  # bytes, or some 20 pages


@dataclass(frozen=True)
class Call:
    """A request to summarize, as it arrived."""

    route: RouteName
    media_type: str
    body: bytes


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes  # JSON
    summaries: int = 0  # rows that have one
    errors: int = 0  # rows that have an error instead

    @classmethod
    def of(cls, status: int, content: Any, summaries: int = 0, errors: int = 0) -> "Reply":
        # An error may quote half a surrogate pair, which JSON can spell and UTF-8 can't.
        body = json.dumps(content, ensure_ascii=False).encode(errors="replace")
        return cls(status, body, summaries, errors)


class HttpError(Exception):
    """A request that gets an HTTP error status and a message."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status

    def reply(self, route: RouteName) -> Reply:
        if route != "invocations":
            return Reply.of(self.status, {"error": str(self)})
        codes = {500: "INTERNAL_ERROR", 503: "TEMPORARILY_UNAVAILABLE"}  # as MLflow names them
        code = codes.get(self.status, "INVALID_PARAMETER_VALUE")
        return Reply.of(self.status, {"error_code": code, "message": str(self)})


def is_long(media_type: str, size: int) -> bool:
    """Whether a body of this many bytes may keep a worker busy. Parquet is compressed."""
    return size > _LONGEST_SHORT_BODY or media_type == PARQUET
