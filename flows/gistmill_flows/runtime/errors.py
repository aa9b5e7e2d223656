"""Tells a transient error, such as a server that is down, from a user's mistake and a bug."""

import errno
import sqlite3
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from gistmill.errors import GistmillError
from gistmill_registry.store.credentials import describe_error, redacted

ERROR_PREFIX = "Error: "  # how a command, and so a DVC stage, begins its message
TRY_AGAIN = "Nothing is lost: run the command again when that is fixed."

# Their errors are recognized by module and name, so that nothing heavy is imported here.
_SERVICES = {"httpx", "mlflow", "optuna", "psycopg", "pydantic_settings", "sqlalchemy", "sqlite3"}
_LOST_CONNECTIONS = {"httpx.TransportError", "psycopg.OperationalError"}
_NOT_IN_SMALL_INSTALL = {
    *("dvc", "great_expectations", "httpx", "joblib", "mlflow", "openai", "optuna", "pandas"),
    *("prefect", "pyarrow", "python_calamine", "rapidfuzz", "rensa", "rouge_score", "sklearn"),
}
_BUSY_STATUSES = {408, 429, 500, 502, 503, 504}
_BUSY_MLFLOW = {"TEMPORARILY_UNAVAILABLE", "REQUEST_LIMIT_EXCEEDED", "DEADLINE_EXCEEDED"}
_BUSY_SQLITE = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
}
_WRONG_PATHS = {
    "EACCES",
    "EEXIST",
    "EISDIR",
    "ELOOP",
    "ENAMETOOLONG",
    "ENOENT",
    "ENOTDIR",
    "EPERM",
    "EROFS",
}


class TransientError(Exception):
    """A tool or a worker failed, and the same step may work later."""


def is_transient(error: BaseException) -> bool:
    """Whether the same step may work later: a server is down or busy, or the disk is full."""
    if isinstance(error, TransientError):
        return True
    if isinstance(error, RuntimeError) and str(error).startswith("Failed to reach API"):
        return True  # Prefect's server
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return status in _BUSY_STATUSES
    if isinstance(error, OSError):
        return errno.errorcode.get(error.errno or 0) not in _WRONG_PATHS
    if isinstance(error, sqlite3.Error):
        return getattr(error, "sqlite_errorcode", 0) & 0xFF in _BUSY_SQLITE
    if not _from_a_service(error):
        return False
    if _class_names(error) & _LOST_CONNECTIONS:
        return "authentication failed" not in str(error)
    if cause := error.__cause__ or error.__context__:  # MLflow, Optuna and SQLAlchemy wrap errors
        return is_transient(cause)
    return getattr(error, "error_code", None) in _BUSY_MLFLOW


def _class_names(error: BaseException) -> set[str]:
    return {f"{kind.__module__}.{kind.__name__}" for kind in type(error).__mro__}


def _from_a_service(error: BaseException) -> bool:
    return any(name.partition(".")[0] in _SERVICES for name in _class_names(error))


def explain(error: Exception) -> str | None:
    """One message for the user. None for an error that looks like a bug."""
    if isinstance(error, GistmillError):
        return str(error)
    if isinstance(error, ModuleNotFoundError) and error.name in _NOT_IN_SMALL_INSTALL:
        return f"This needs {error.name}, which the small install leaves out. Run: pip install ."
    cause = str(getattr(error, "orig", None) or error).strip().rstrip(".") or type(error).__name__
    if is_transient(error):
        return f"{cause}. {TRY_AGAIN}"
    return f"{cause}." if isinstance(error, OSError) or _from_a_service(error) else None


@contextmanager
def without_credentials() -> Iterator[None]:
    """Replaces an error that quotes a URL's password, since Prefect would store its traceback."""
    try:
        yield
    except Exception as error:
        if redacted(text := "".join(traceback.format_exception(error))) == text:
            raise
        raise (TransientError if is_transient(error) else GistmillError)(
            describe_error(error)
        ) from None
