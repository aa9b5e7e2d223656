"""Turns what went wrong outside the program into one message."""

from gistmill.errors import GistmillError

_DATABASES = {"sqlalchemy", "sqlite3"}
_SERVERS = {"httpx", "mlflow", "optuna"}


def explain(error: Exception) -> str | None:
    """None for an error that looks like a bug, which keeps its traceback."""
    from gistmill_flows.data.dvc import DvcFailed

    retry = "Nothing is lost: run the command again when that is mended."
    origin = type(error).__module__.partition(".")[0]
    cause = str(getattr(error, "orig", None) or error).strip()
    if isinstance(error, GistmillError):
        return cause
    if isinstance(error, DvcFailed | OSError) or origin in _DATABASES | _SERVERS:
        return f"{cause.rstrip('.')}. {retry}"
    if isinstance(error, RuntimeError) and cause.startswith("Failed to reach API"):
        return f"Prefect's server doesn't answer: {cause.rstrip('.')}. {retry}"
    return None
