"""Hands the training loop its batches, from worker processes if examples are slow to make."""

from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Any, TypeVar

import torch
from torch.utils.data import DataLoader

Example = TypeVar("Example")


class LazyExamples(Sequence[Example]):
    """`make` of each of `items`, called whenever it is read, and never kept."""

    def __init__(self, make: Callable[[Any], Example], items: Sequence[Any]) -> None:
        self._make, self._items = make, items

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, index: Any) -> Any:
        return self._make(self._items[index])


def loaded(
    examples: Sequence[Example], batches: Iterable[list[int]], workers: int
) -> Generator[list[Example], None, None]:
    """The examples at each of `batches` of indices, in order. `workers` read them ahead."""
    yield from DataLoader(
        examples,  # type: ignore[arg-type]
        batch_sampler=batches,
        collate_fn=list,
        num_workers=workers,
        multiprocessing_context="fork" if workers else None,  # so that they share the corpus
        generator=torch.Generator(),  # or it would draw from the caller's random numbers
    )
