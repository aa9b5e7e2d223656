"""Maps a function over a stream on several cores. Workers end with their parent, even if killed."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from gistmill_flows.runtime.environment import temporary_variables

Item = TypeVar("Item")
Result = TypeVar("Result")
Future = TypeVar("Future")

TASKS_PER_WORKER = 3  # in flight at a time
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

_function: Callable  # set in each worker


def parallel_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    is_worth_workers: Callable[[float], bool],
    most_workers: int | None = None,
) -> Iterator[Result]:
    """As `map`, in this process at first. What is sent to workers must be picklable.

    Args:
        function: It is sent once to each worker, so it may hold a model.
        items: They are read only a few ahead of the results.
        is_worth_workers: Given the seconds so far, whether to start workers for the rest.
        most_workers: By default, one for each core.
    """
    from joblib.externals import loky

    items, start, cores = iter(items), time.monotonic(), loky.cpu_count()
    for item in items:
        if cores > 1 and is_worth_workers(time.monotonic() - start):
            break
        yield function(item)
    else:
        return
    workers = min(cores, most_workers or cores)
    setup = {"initializer": _start, "initargs": (function, os.getpid()), "env": _ONE_THREAD}
    with (
        temporary_variables({"PYTHONSAFEPATH": "1"}),  # or they would import from this folder
        loky.ProcessPoolExecutor(workers, **setup) as pool,
    ):
        futures = (pool.submit(_call, each) for each in chain([item], items))
        yield from in_order(futures, lambda future: future.result(), TASKS_PER_WORKER * workers)


def in_order(
    futures: Iterator[Future], wait_for: Callable[[Future], Result], window: int
) -> Iterator[Result]:
    """Keeps only `window` tasks in flight, so that memory doesn't grow with the stream."""
    pending = deque(islice(futures, window))
    while pending:
        yield wait_for(pending.popleft())
        pending.extend(islice(futures, 1))


def _start(function: Callable, parent: int) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    global _function
    _function = function
    threading.Thread(target=end_with_parent, daemon=True).start()


def _call(item: object) -> object:
    return _function(item)
