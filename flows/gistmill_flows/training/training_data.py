"""What training may see of a dataset version, opened once for all methods. It has no `test`."""

from functools import cached_property

from gistmill.methods.lazy_sources import LazySources
from gistmill_flows.data.profile import Profile, training_profile
from gistmill_flows.data.versions import DatasetVersion


class TrainingData:
    def __init__(self, dataset: DatasetVersion, drop: tuple[str, ...]) -> None:
        self.dataset, self._drop = dataset, drop

    @cached_property
    def train(self) -> LazySources:
        return LazySources(self.dataset.record_file("train"), self._drop)

    @cached_property
    def validation(self) -> LazySources:
        return LazySources(self.dataset.records("validation"), self._drop)

    @cached_property
    def seen(self) -> set[str]:
        """The keys of the texts, which the gate must not test a model on."""
        return {keys.text_key for keys in (*self.train.keys, *self.validation.keys)}

    @cached_property
    def profile(self) -> Profile:
        return training_profile(self.train.records, self.validation.records)
