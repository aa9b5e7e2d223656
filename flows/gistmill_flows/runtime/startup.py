"""Shortens the start and exit of the processes that gistmill owns."""

import atexit
import gc


def defer_garbage_collection() -> None:
    """Importing the platform's libraries makes millions of objects and next to no garbage."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
