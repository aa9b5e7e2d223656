"""Summarizes chunks in order on this machine, and on every core once the batch proves large."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from itertools import chain

from gistmill.corpus import Entry
from gistmill_flows.scoring.chunks import ChunkScorer, ScoredChunk, in_order

_ONE_PROCESS_FOR = 1.0  # seconds; a batch that ends sooner isn't worth starting processes for

_worker_scorer: ChunkScorer  # set in each worker process


def run_locally(scorer: ChunkScorer, stream: Iterator[list[Entry]]) -> Iterator[ScoredChunk]:
    from joblib.externals import loky

    cores, start = loky.cpu_count(), time.monotonic()
    for chunk in stream:
        if _worth_more_processes(cores, time.monotonic() - start):
            break
        yield scorer.score(chunk)
    else:
        return
    one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    setup = {"initializer": _start_worker, "initargs": (scorer, os.getpid()), "env": one_thread}
    with loky.ProcessPoolExecutor(cores, **setup) as pool:
        futures = (pool.submit(_score_chunk, each) for each in chain([chunk], stream))
        yield from in_order(futures, lambda future: future.result(), 3 * cores)


def _worth_more_processes(cores: int, seconds: float) -> bool:
    # torch spreads its own work over the cores.
    return cores > 1 and seconds > _ONE_PROCESS_FOR and "torch" not in sys.modules


def _start_worker(scorer: ChunkScorer, parent: int) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    global _worker_scorer
    _worker_scorer = scorer
    threading.Thread(target=end_with_parent, daemon=True).start()


def _score_chunk(chunk: list[Entry]) -> ScoredChunk:
    return _worker_scorer.score(chunk)
