"""A training set that is too large to keep split into sentences."""

from collections.abc import Sequence
from typing import overload

from gistmill.record import Record
from gistmill.source import Source

_MOST_KEPT = 15_000_000  # characters; split into sentences, they take about 150 MB


class LazySources(Sequence[Source]):
    """Splits a record into sentences when a method asks for it; `lead` asks for few.

    The first that are asked for are kept for the next time. The rest are split again.
    """

    def __init__(self, records: Sequence[Record], drop: tuple[str, ...] = ()) -> None:
        self.records, self._drop = records, drop
        self._kept: dict[int, Source] = {}
        self._kept_characters = 0

    def __len__(self) -> int:
        return len(self.records)

    @overload
    def __getitem__(self, index: int) -> Source: ...
    @overload
    def __getitem__(self, index: slice) -> list[Source]: ...
    def __getitem__(self, index: int | slice) -> Source | list[Source]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        index = range(len(self))[index]
        if index in self._kept:
            return self._kept[index]
        source = Source(self.records[index], self._drop)
        if self._kept_characters < _MOST_KEPT:
            self._kept[index] = source.compact()
            self._kept_characters += sum(map(len, source.record.documents))
        return source


def records_of(sources: Sequence[Source]) -> Sequence[Record]:
    """The record of each of `sources`, without splitting any that isn't split yet."""
    return sources.records if isinstance(sources, LazySources) else [s.record for s in sources]
