"""Keeps numpy's matrix products on one thread.

On matrices this small, more threads gain nothing, stall when a core is busy, and round
differently, so that a model would depend on the machine that trained it.
"""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache, lru_cache
from threading import Lock

from threadpoolctl import ThreadpoolController

_lock, _limits, _users = Lock(), ExitStack(), 0


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit holds for the whole process, so the last to leave lifts it."""
    global _users
    with _lock:
        if not _users:
            _limits.callback(_libraries(len(sys.modules)).limit(limits=1).restore_original_limits)
            _hand_over()
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limits.close()
                _hand_over()


def _hand_over() -> None:
    """threadpoolctl ignores other threads until the one that set a limit has left a `with`."""
    with _no_limit():
        pass


@cache
def _no_limit() -> AbstractContextManager[object]:
    return _libraries(len(sys.modules)).select(user_api=[]).limit()


@lru_cache(maxsize=1)
def _libraries(modules: int) -> ThreadpoolController:
    """Looked for again after any import, which may have loaded another."""
    return ThreadpoolController().select(user_api="blas")
