"""Maps a function over a stream, in order, and on several cores once the stream proves long."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_ONE_PROCESS_FOR = 3.0  # seconds; work that ends sooner isn't worth starting processes for
_MOST_WORKERS = 4  # more would wait for the process that reads the stream


def parallel_map(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """As `map`. The function, the items and the results must be picklable."""
    items, start = iter(items), time.monotonic()
    for item in items:
        if time.monotonic() - start >= _ONE_PROCESS_FOR:
            yield from _map_in_workers(function, chain([item], items))
            return
        yield function(item)


def _map_in_workers(function: Callable[[Item], Result], items: Iterator[Item]) -> Iterator[Result]:
    from joblib.externals import loky

    if (workers := min(loky.cpu_count(), _MOST_WORKERS)) == 1:
        yield from map(function, items)
        return
    os.environ["PYTHONSAFEPATH"] = "1"  # or loky's processes would import from the current folder
    setup = {"initializer": _end_with_parent, "initargs": (os.getpid(),)}
    with loky.ProcessPoolExecutor(workers, **setup) as pool:
        futures = (pool.submit(function, item) for item in items)
        # Only a few are in flight, so that memory doesn't grow with the stream.
        pending = deque(islice(futures, 3 * workers))
        while pending:
            yield pending.popleft().result()
            pending.extend(islice(futures, 1))


def _end_with_parent(parent: int) -> None:
    """Ends this worker soon after its parent, even if that is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
