"""File locks. The system frees one when its process dies, so none is ever left to clear."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

log = logging.getLogger("gistmill")


@contextmanager
def file_lock(path: Path, holder: str) -> Iterator[None]:
    """Waits for the lock. After a second it says so, naming the likely `holder`."""
    lock = FileLock(path)
    try:
        lock.acquire(timeout=1)
    except Timeout:
        log.info("Waiting for %s to finish", holder)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
