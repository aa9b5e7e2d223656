"""Summarizes a stream of entries in order, on every core once the batch proves large."""

import json
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, TypeVar

from gistmill import GistmillError, Summarizer
from gistmill.corpus import Entry
from gistmill.length import Length
from gistmill_flows.scoring.draft import error_message

Rows = tuple[list[bytes], list[str]]  # lines of JSON, and the errors among them
Pending = TypeVar("Pending")

_CHUNK_RECORDS = 128
_CHUNK_CHARACTERS = 2_000_000
_ALONE_FOR = 1.0  # seconds; a batch that ends sooner isn't worth starting processes for


@dataclass(frozen=True)
class Work:
    summarizer: Summarizer
    length: Length | None
    query: str | None  # for every record, whatever it says itself

    def rows(self, chunk: list[Entry]) -> Rows:
        records = [entry.record for entry in chunk if entry.record]
        if self.query:
            records = [replace(record, query=self.query) for record in records]
        results = iter(self.summarizer.summarize_records(records, self.length))
        rows = [
            self.summarizer.row(e.id, next(results) if e.record else GistmillError(e.error))
            for e in chunk
        ]
        lines = [json.dumps(row, ensure_ascii=False).encode() + b"\n" for row in rows]
        return lines, [error_message(row) for row in rows if "error" in row]


def chunks(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    chunk, size = [], 0
    for entry in entries:
        chunk.append(entry)
        size += sum(map(len, entry.record.documents)) if entry.record else 0
        if len(chunk) == _CHUNK_RECORDS or size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def in_order(
    submitted: Iterator[Pending], result: Callable[[Pending], Rows], window: int
) -> Iterator[Rows]:
    """Keeps only `window` chunks in flight, so that memory doesn't grow with the batch."""
    pending = deque(islice(submitted, window))
    while pending:
        yield result(pending.popleft())
        pending.extend(islice(submitted, 1))


def run_locally(work: Work, stream: Iterator[list[Entry]]) -> Iterator[Rows]:
    from joblib.externals import loky

    cores, start = loky.cpu_count(), time.monotonic()
    for chunk in stream:
        if _worth_spreading(cores, time.monotonic() - start):
            break
        yield work.rows(chunk)
    else:
        return
    single = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    setup = {"initializer": _start_worker, "initargs": (work, os.getpid()), "env": single}
    with loky.ProcessPoolExecutor(cores, **setup) as pool:
        futures = (pool.submit(_rows, each) for each in chain([chunk], stream))
        yield from in_order(futures, lambda future: future.result(), 3 * cores)


def _worth_spreading(cores: int, seconds: float) -> bool:
    # torch spreads its own work over the cores.
    return cores > 1 and seconds > _ALONE_FOR and "torch" not in sys.modules


_worker: dict[str, Any] = {}


def _start_worker(work: Work, parent: int) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    _worker["work"] = work
    threading.Thread(target=end_with_parent, daemon=True).start()


def _rows(chunk: list[Entry]) -> Rows:
    return _worker["work"].rows(chunk)
