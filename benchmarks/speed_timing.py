"""What the rows of the speed table share."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from gistmill.corpus import read_records
from gistmill.record import Record

Row = tuple[str, float, str, float, str]  # the work, our figure, the peer, its figure, the unit


def records(corpora: Path, name: str, split: str = "test") -> list[Record]:
    return read_records(corpora / name / f"{split}.jsonl.gz")


def parts(items: Sequence, size: int) -> list[Sequence]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def in_turns(
    sides: Sequence[Callable[[Any], object]], items: Sequence[Any], clock: Callable[[], float]
) -> list[float]:
    """Each side's milliseconds for an item, after a warm-up on one that isn't counted."""
    totals = [0.0] * len(sides)
    for number, item in enumerate(items):
        for side, work in enumerate(sides):
            start = clock()
            work(item)
            totals[side] += clock() - start if number else 0
    return [1000 * total / (len(items) - 1) for total in totals]


def side_by_side(
    ours: Callable[[Any], object], theirs: Callable[[Any], object], items: Sequence[Any]
) -> list[float]:
    """In processor time, on one thread."""
    with threadpool_limits(1):
        return in_turns((ours, theirs), items, time.process_time)
