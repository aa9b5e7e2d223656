"""Progress bars, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(label: str, total: int | None, done: int = 0) -> Iterator[Callable[[int], object]]:
    """Shows a bar with the time left on a terminal, and yields the function that advances it."""
    from tqdm import tqdm

    with tqdm(desc=label, total=total, initial=done, leave=False, disable=None) as bar:
        yield bar.update
