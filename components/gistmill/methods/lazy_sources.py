"""A training set that is too large to keep split into sentences."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self, overload

from gistmill.record import Record
from gistmill.source import Source

# Characters. Split into sentences, they take about 200 MB. It is enough for most of the sample that
# gist's networks learn from, which is read four times.
_MOST_KEPT = 22_000_000
_FEW = 1000  # records, which are all kept


class RecordKeys(NamedTuple):
    """What training needs to know of every record, even one that it doesn't learn from."""

    text_key: str
    story_key: str
    has_references: bool

    @classmethod
    def of(cls, record: Record) -> Self:
        text_key = record.text_key
        return cls(text_key, record.story or text_key, bool(record.references))


class LazySources(Sequence[Source]):
    """Splits a record into sentences when a method asks for it; `lead` asks for few.

    The first that are asked for are kept for the next time. The rest are split again.
    """

    def __init__(self, records: Sequence[Record], drop: tuple[str, ...] = ()) -> None:
        self.records, self.drop = records, drop
        self._kept: dict[int, Source] = {}
        self._kept_characters = 0

    def __len__(self) -> int:
        return len(self.records)

    @cached_property
    def keys(self) -> list[RecordKeys]:
        """Of each record. They are kept, since reading and hashing a large corpus takes seconds."""
        return [*map(RecordKeys.of, self.records)]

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
        source = Source(self.records[index], self.drop)
        if self._kept_characters < _MOST_KEPT:
            self._kept[index] = source.compact()
            self._kept_characters += sum(map(len, source.record.documents))
        return source


def records_of(sources: Sequence[Source]) -> Sequence[Record]:
    """The record of each of `sources`, without splitting any that isn't split yet."""
    return sources.records if isinstance(sources, LazySources) else [s.record for s in sources]


def keys_of(sources: Sequence[Source]) -> list[RecordKeys]:
    """The keys of each of `sources`, again without splitting any."""
    if isinstance(sources, LazySources):
        return sources.keys
    return [RecordKeys.of(source.record) for source in sources]


def subset(sources: Sequence[Source], indices: Sequence[int]) -> Sequence[Source]:
    """Those at `indices`. Many stay unsplit, and a few are shared with `sources`."""
    if isinstance(sources, LazySources) and len(indices) > _FEW:
        return LazySources([sources.records[index] for index in indices], sources.drop)
    return [sources[index] for index in indices]
