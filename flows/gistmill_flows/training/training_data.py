"""What training may see of a dataset version, read once for all methods. It has no `test`."""

from collections.abc import Sequence
from functools import cached_property
from typing import overload

from gistmill.record import Record
from gistmill.source import Source
from gistmill_flows.data.profile import Profile, training_profile
from gistmill_flows.data.versions import DatasetVersion


class LazySources(Sequence[Source]):
    """Splits a record into sentences when a method first asks for it; `lead` asks for few."""

    def __init__(self, records: list[Record], drop: tuple[str, ...]) -> None:
        self.records, self._drop = records, drop
        self._parsed: dict[int, Source] = {}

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
        if index not in self._parsed:
            self._parsed[index] = Source(self.records[index], self._drop).compact()
        return self._parsed[index]


class TrainingData:
    def __init__(self, dataset: DatasetVersion, drop: tuple[str, ...]) -> None:
        self.dataset, self._drop = dataset, drop

    @cached_property
    def train(self) -> LazySources:
        return LazySources(self.dataset.records("train"), self._drop)

    @cached_property
    def validation(self) -> LazySources:
        return LazySources(self.dataset.records("validation"), self._drop)

    @cached_property
    def seen(self) -> set[str]:
        """The keys of the texts, which the gate must not test a model on."""
        return {record.text_key for record in (*self.train.records, *self.validation.records)}

    @cached_property
    def profile(self) -> Profile:
        return training_profile(self.train.records, self.validation.records)
