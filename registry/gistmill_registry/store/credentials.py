"""Keeps passwords in URLs out of logs, runs and reports."""

import re

from gistmill.errors import GistmillError

_USER_AND_PASSWORD = re.compile(r"(?<=://)[^/:\s]*(?::(?!\d+/)\S*)?@")
_SECRET_PARAMETER = re.compile(r"(?i)(?<=[?&])([\w-]*(?:password|token|secret|signature)=)[^&\s]+")


def redacted(text: str) -> str:
    """The text without the user names, passwords and tokens of its URLs."""
    return _SECRET_PARAMETER.sub(r"\1***", _USER_AND_PASSWORD.sub("", text))


def describe_error(error: Exception) -> str:
    """The error's message, safe to store or send."""
    expected = isinstance(error, GistmillError)
    return redacted(str(error) if expected else f"{type(error).__name__}: {error}")
