"""Extractive summarizers for English, Vietnamese and Chinese."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from gistmill.errors import GistmillError

if TYPE_CHECKING:
    from gistmill.saving import load
    from gistmill.summarizer import Summarizer, summarize
    from gistmill.summary import Summary

__all__ = ["GistmillError", "Summarizer", "Summary", "load", "summarize"]
__version__ = "0.2.0"

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

_MODULES = {
    "Summarizer": "summarizer",
    "Summary": "summary",
    "load": "saving",
    "summarize": "summarizer",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `gistmill --help` doesn't wait for numpy.
    if name not in _MODULES:
        raise AttributeError(f"module 'gistmill' has no attribute {name!r}")
    return getattr(import_module(f"gistmill.{_MODULES[name]}"), name)
