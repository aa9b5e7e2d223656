"""Recognises copies of some records from hashes alone, so that their text needn't be kept."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from gistmill.stories.near_copies import are_copies, group_near_copies
from gistmill.stories.sketch import SLOTS, Sketch


@dataclass(frozen=True)
class Fingerprints:
    """Of each of the records' documents, the MinHash signature and the number of shingles."""

    signatures: np.ndarray  # (documents, SLOTS)
    sizes: np.ndarray  # (documents,)

    @classmethod
    def of(cls, own: Sequence[Sketch], others: Iterable[Sketch]) -> Self:
        """Of the `own` documents, and of each of the `others` that a dataset would call a copy."""
        sketches = [*own, *others] if own else []
        labels = group_near_copies(sketches) if own else []
        stories = set(labels[: len(own)])
        copies = [s for s, label in zip(sketches, labels, strict=True) if label in stories]
        signatures = np.array([sketch.signature for sketch in copies], "<u2").reshape(-1, SLOTS)
        return cls(signatures, np.array([len(sketch.shingles) for sketch in copies]))

    def __len__(self) -> int:
        return len(self.sizes)

    def match(self, sketches: Iterable[Sketch]) -> bool:
        """Whether the signatures say that one of the documents is a near copy of one of these."""
        for sketch in sketches:
            size = len(sketch.shingles)
            similarity = (self.signatures == sketch.signature).mean(axis=1)
            shared = similarity / (1 + similarity) * (self.sizes + size)
            if are_copies(shared, self.sizes, size).any():
                return True
        return False

    def to_json(self) -> list[dict[str, Any]]:
        return [
            {"signature": signature.tobytes().hex(), "size": int(size)}
            for signature, size in zip(self.signatures, self.sizes, strict=True)
        ]

    @classmethod
    def from_json(cls, rows: Iterable[dict[str, Any]]) -> Self:
        sizes = {row["signature"]: row["size"] for row in rows}  # each document once
        signatures = np.frombuffer(bytes.fromhex("".join(sizes)), "<u2").reshape(-1, SLOTS)
        return cls(signatures, np.array([*sizes.values()]))
