"""Embeddings on disk. It only saves time, so a cache that can't be used is skipped."""

import logging
import shutil
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import diskcache

from gistmill.neural.folders import make_private
from gistmill.runtime.cache_root import cache_root
from gistmill.runtime.caching import caches_bypassed

_MAX_SIZE = 10 * 2**30  # bytes; past this, the oldest entries go
_MAX_INLINE_SIZE = 2**17  # bytes; a larger entry gets a file of its own


def cache_folder() -> Path:
    return cache_root() / "embeddings"


def read(keys: Sequence[str]) -> dict[str, bytes]:
    """The entries that the cache has for these keys."""
    if caches_bypassed():
        return {}
    with _ignoring_errors():
        if (folder := cache_folder()).exists():  # opening it would create it
            store = _open(folder)
            return {key: value for key in keys if (value := store.get(key)) is not None}
    return {}


def write(entries: Mapping[str, bytes]) -> None:
    """An entry that exists stays: another batch may have rounded the same input differently."""
    with _ignoring_errors():
        store = _open(cache_folder())
        with store.transact():
            for key, value in entries.items():
                store.add(key, value)


def clear() -> None:
    """Deletes the files, since SQLite would keep the bytes of deleted rows."""
    _open.cache_clear()
    shutil.rmtree(cache_folder())


@cache
def _open(folder: Path) -> diskcache.Cache:
    make_private(folder)
    return diskcache.Cache(folder, size_limit=_MAX_SIZE, disk_min_file_size=_MAX_INLINE_SIZE)


@contextmanager
def _ignoring_errors() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error, diskcache.Timeout):
        _warn_once(cache_folder())


@cache
def _warn_once(folder: Path) -> None:
    logging.getLogger(__name__).warning(
        "Embeddings can't be cached in %s. Set GISTMILL_CACHE to a folder with room.", folder
    )
