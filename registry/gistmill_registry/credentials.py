"""Keeps passwords in URLs out of logs, runs and reports."""

import re

from gistmill.errors import GistmillError

_USER_AND_PASSWORD = re.compile(r"(?<=://)[^/:\s]*(?::(?!\d+/)\S*)?@")
_SECRET_PARAMETER = re.compile(r"(?i)(?<=[?&])([\w-]*(?:password|token|secret|signature)=)[^&\s]+")


def redacted(text: str) -> str:
    return _SECRET_PARAMETER.sub(r"\1***", _USER_AND_PASSWORD.sub("", text))


def describe(error: Exception) -> str:
    """An error as one may store or send it."""
    expected = isinstance(error, GistmillError)
    return redacted(str(error) if expected else f"{type(error).__name__}: {error}")
