"""Recognises copies of some records from hashes alone, so that their text needn't be kept."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from gistmill.record import Record
from gistmill.stories.near_copies import are_copies
from gistmill.stories.sketch import SLOTS, sketches_of


@dataclass(frozen=True)
class Fingerprints:
    """Of each of the records' documents, the MinHash signature and the number of shingles."""

    signatures: np.ndarray  # (documents, SLOTS)
    sizes: np.ndarray  # (documents,)

    @classmethod
    def of(cls, records: Iterable[Record]) -> Self:
        return cls.from_json(
            {
                "signature": sketch.signature.astype("<u2").tobytes().hex(),
                "size": len(sketch.shingles),
            }
            for record in records
            for sketch in sketches_of(record)
        )

    def match(self, record: Record) -> bool:
        """Whether one of the record's documents is a near copy of one of these."""
        for sketch in sketches_of(record) if len(self.sizes) else ():
            similarity, size = (
                (self.signatures == sketch.signature).mean(axis=1),
                len(sketch.shingles),
            )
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
