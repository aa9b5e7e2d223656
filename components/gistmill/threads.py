"""Keeps numpy's matrix products on one thread.

On matrices this small, more threads gain nothing, stall when a core is busy, and round
differently, so that a model would depend on the machine that trained it.
"""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from threading import Lock

from threadpoolctl import ThreadpoolController

_lock, _limits, _users = Lock(), ExitStack(), 0


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit holds for the whole process, so the last to leave lifts it."""
    global _users
    with _lock:
        _users += 1
        if _users == 1:
            _limits.enter_context(_libraries(len(sys.modules)).limit(limits=1))
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limits.close()


@lru_cache(maxsize=1)
def _libraries(modules: int) -> ThreadpoolController:
    """Looked for again after any import, which may have loaded another."""
    return ThreadpoolController().select(user_api="blas")
