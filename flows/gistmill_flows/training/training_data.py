"""What training may see of a dataset version, read once for all methods. It has no `test`."""

from functools import cached_property

from gistmill.methods.lazy_sources import LazySources
from gistmill_flows.data.profile import Profile, training_profile
from gistmill_flows.data.versions import DatasetVersion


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
