"""Keeps numpy's matrix products on one thread.

On matrices this small, more threads gain nothing, stall when a core is busy, and round
differently, so that a model would depend on the machine that trained it.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from threading import Lock

from threadpoolctl import LibController, OpenBLASController, ThreadpoolController

Limits = dict[LibController, int]

_lock = Lock()
_open_blocks = 0  # of `one_thread`, in all threads
_process_limits: Limits = {}  # to restore when the last of them ends


@contextmanager
def one_thread() -> Iterator[None]:
    """Limits BLAS to one thread. A process-wide limit is lifted when the last block ends."""
    global _open_blocks
    with _lock:
        before = {lib: n for lib in _libraries(len(sys.modules)) if (n := lib.num_threads) != 1}
        thread_limits = {lib: n for lib, n in before.items() if _is_per_thread(lib)}
        _process_limits.update({lib: n for lib, n in before.items() if lib not in thread_limits})
        _set(dict.fromkeys(before, 1))
        _open_blocks += 1
    try:
        yield
    finally:
        with _lock:
            _open_blocks -= 1
            _set(thread_limits)
            if not _open_blocks:
                _set(_process_limits)
                _process_limits.clear()


def _is_per_thread(library: LibController) -> bool:
    kind = library.internal_api
    return kind == "mkl" or (kind == "openblas" and library.threading_layer == "openmp")


def _set(limits: Limits) -> None:
    for library, count in limits.items():
        library.set_num_threads(count)
        # Otherwise threadpoolctl ignores every other thread's calls from now on.
        OpenBLASController.clear_controlling_thread()


@lru_cache(maxsize=1)
def _libraries(modules: int) -> list[LibController]:
    """The BLAS libraries. The count of `modules` keys the cache, as an import may load one."""
    return ThreadpoolController().select(user_api="blas").lib_controllers
