"""What a name's last dataset version held. Late copies of its stories must not move them."""

from dataclasses import dataclass
from functools import cached_property

from gistmill.corpus import SPLITS
from gistmill_flows.data.versions import DatasetVersion


@dataclass(frozen=True)
class KnownStories:
    """The keys of stories. The files are read only if one is asked for."""

    dataset: DatasetVersion | None = None

    def __contains__(self, key: object) -> bool:
        return key in self._splits

    def was_trained_on(self, key: str) -> bool:
        return self._splits.get(key) in ("train", "validation")

    @cached_property
    def _splits(self) -> dict[str, str]:
        # A stage can't call DVC to restore a missing folder.
        if not self.dataset or not self.dataset.is_intact():
            return {}
        return {r.story_key: split for split in SPLITS for r in self.dataset.stream(split)}
