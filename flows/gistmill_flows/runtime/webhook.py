"""Tells a webhook what happened, if one is set."""

import html
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.proxies import bypass_proxies
from gistmill_registry.store.credentials import describe_error, redacted

log = logging.getLogger("gistmill")

Event = Literal["promoted", "refused", "held", "rolled_back", "failed"]

_TIMEOUT = 10  # seconds


def notify(workspace: Workspace, event: Event, name: str, version: int | None, reason: str) -> None:
    """A webhook that is down fails nothing. Its URL is a secret, and is never logged."""
    if not (url := os.environ.get("GISTMILL_WEBHOOK") or workspace.settings().webhook):
        return
    import httpx

    bypass_proxies()
    reason, subject = redacted(reason), f"{name}/{version}" if version else name
    # Chat tools show `text`, and read <, > and & in it as markup.
    text = html.escape(f"{subject} {event.replace('_', ' ')}: {reason}", quote=False)
    body = {"event": event, "name": name, "version": version, "reason": reason, "text": text}
    logging.getLogger("httpx").setLevel(logging.WARNING)
    try:
        response = httpx.post(url, json=body, timeout=_TIMEOUT)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        log.warning("The webhook could not be reached (%s)", type(error).__name__)
        return
    if not response.is_success:
        log.warning("The webhook answered with status %d", response.status_code)


@contextmanager
def reporting_failure(workspace: Workspace, name: str) -> Iterator[None]:
    """Sends a `failed` event for any error, and raises it again."""
    try:
        yield
    except Exception as error:
        notify(workspace, "failed", name, None, describe_error(error))
        raise
