"""Tells a fault outside the program, which may pass, from a user's mistake and from a bug."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from gistmill.errors import GistmillError
from gistmill_registry.credentials import describe, redacted

_SERVICES = {"httpx", "mlflow", "optuna", "psycopg", "sqlalchemy", "sqlite3"}


class Outage(Exception):
    """A tool or a worker failed, in a way that may pass."""


def may_pass(error: BaseException) -> bool:
    if isinstance(error, RuntimeError) and str(error).startswith("Failed to reach API"):
        return True  # Prefect's server
    origins = {kind.__module__.partition(".")[0] for kind in type(error).__mro__}
    return isinstance(error, Outage | OSError) or bool(origins & _SERVICES)


def explain(error: Exception) -> str | None:
    """One message for the user. None for an error that looks like a bug."""
    if isinstance(error, GistmillError):
        return str(error)
    if not may_pass(error):
        return None
    cause = str(getattr(error, "orig", None) or error).strip().rstrip(".") or type(error).__name__
    return f"{cause}. Nothing is lost: run the command again when that is mended."


@contextmanager
def without_credentials() -> Iterator[None]:
    """Prefect stores an error's text and traceback, and libraries quote whole URLs in them."""
    try:
        yield
    except Exception as error:
        if redacted(text := "".join(traceback.format_exception(error))) == text:
            raise
        raise (Outage if may_pass(error) else GistmillError)(describe(error)) from None
