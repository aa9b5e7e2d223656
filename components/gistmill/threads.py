"""Keeps numpy's matrix products on one thread.

On matrices this small, more threads gain nothing, stall when a core is busy, and round
differently, so that a model would depend on the machine that trained it.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from threading import Lock

from threadpoolctl import ThreadpoolController

_setter = Lock()


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit is the whole process's, so only the first of several threads sets and lifts it."""
    libraries = _libraries(len(sys.modules))
    is_set = all(library.num_threads == 1 for library in libraries.lib_controllers)
    if is_set or not _setter.acquire(blocking=False):
        yield
        return
    try:
        with libraries.limit(limits=1):
            yield
    finally:
        _setter.release()


@lru_cache(maxsize=1)
def _libraries(modules: int) -> ThreadpoolController:
    """Looked for again after any import, which may have loaded another."""
    return ThreadpoolController().select(user_api="blas")
