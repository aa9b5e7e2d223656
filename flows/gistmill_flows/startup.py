"""Settings for the processes that gistmill owns."""

import atexit
import gc


def collect_rarely() -> None:
    """Importing the platform's libraries makes millions of objects and next to no garbage."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
