"""Progress bars on standard error, and reports of training curves."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

Report = Callable[[int, Mapping[str, float]], None]  # takes a step, and metrics by name


def no_report(step: int, metrics: Mapping[str, float]) -> None:
    pass


@contextmanager
def progress(label: str, total: int | None, done: int = 0) -> Iterator[Callable[[int], object]]:
    """Shows a bar with the time left on a terminal, and yields the function that advances it."""
    from tqdm import tqdm

    with tqdm(desc=label, total=total, initial=done, leave=False, disable=None) as bar:
        yield bar.update
