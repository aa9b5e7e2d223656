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

_setter = Lock()


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit is the whole process's, so only the first of several threads sets and lifts it."""
    with ExitStack() as stack:
        if _setter.acquire(blocking=False):
            stack.callback(_setter.release)
            stack.enter_context(_libraries(len(sys.modules)).limit(limits=1))
        yield


@lru_cache(maxsize=1)
def _libraries(modules: int) -> ThreadpoolController:
    """Looked for again after any import, which may have loaded another."""
    return ThreadpoolController().select(user_api="blas")
