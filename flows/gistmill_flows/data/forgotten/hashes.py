"""The hashes by which a text is recognised."""

from dataclasses import dataclass
from functools import cached_property

from gistmill.record import Record
from gistmill.stories.sketch import Sketch, sketches_of


@dataclass(frozen=True)
class HashedText:
    """Each hash is computed on first use, and kept."""

    documents: tuple[str, ...]

    @cached_property
    def key(self) -> str:
        return Record(self.documents).text_key

    @cached_property
    def sketches(self) -> list[Sketch]:
        return sketches_of(Record(self.documents))
