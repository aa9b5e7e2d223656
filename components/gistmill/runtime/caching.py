"""A switch for the caches of whole sentences, so that a known text costs what a new one does."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_bypassed = ContextVar("caches_bypassed", default=False)


@contextmanager
def bypass_caches() -> Iterator[None]:
    """Every lookup that this thread makes inside is a miss. Nothing is evicted."""
    token = _bypassed.set(True)
    try:
        yield
    finally:
        _bypassed.reset(token)


def caches_bypassed() -> bool:
    """Whether this thread is inside `bypass_caches`."""
    return _bypassed.get()
