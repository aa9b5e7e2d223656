"""A document's shingles, which are its runs of three tokens, and their MinHash signature."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from rensa import RMinHash

from gistmill.numeric.sparse_counts import run_starts
from gistmill.record import Record
from gistmill.text.markup import plain_text
from gistmill.text.words import tokenize, visible

SLOTS = 256  # in a signature

_SHINGLE = 3  # tokens
_SEED = 0
# Beside a real document, one with fewer shingles is a scrap such as "Read more", and links nothing.
_FEWEST_SHINGLES = 10


@dataclass(frozen=True, slots=True)
class Sketch:
    """Case, punctuation, spacing and markup don't change it."""

    shingles: np.ndarray  # their hashes, sorted, each once
    signature: np.ndarray  # (SLOTS,): the share of equal slots estimates the Jaccard similarity

    @classmethod
    def of(cls, tokens: Sequence[str]) -> Self:
        """Of the document that has these tokens."""
        runs = zip(*(tokens[start:] for start in range(_SHINGLE)), strict=False)
        shingles = [*map(" ".join, runs)] or [" ".join(tokens)]
        minhash = RMinHash(SLOTS, _SEED)
        minhash.update(shingles)
        [hashes] = RMinHash.hash_token_sets([shingles])
        # The low bits are enough: they seldom agree by chance, and take far less memory.
        short_hashes = np.sort(np.array(hashes, np.uint64).astype(np.uint32))
        is_first = run_starts(short_hashes)
        return cls(short_hashes[is_first], np.array(minhash.digest(), np.uint32).astype(np.uint16))


class RecordSketch(NamedTuple):
    """All that finding a record's story needs."""

    story_key: str
    documents: list[Sketch]


def sketches_of(record: Record) -> list[Sketch]:
    """One for each of its documents but the scraps."""
    return sketches_of_tokens(tokenize(visible(plain_text(text))) for text in record.documents)


def sketches_of_tokens(documents: Iterable[Sequence[str]]) -> list[Sketch]:
    """The same, from the tokens of each document's plain, visible text."""
    sketches = [*map(Sketch.of, documents)]
    return [sketch for sketch in sketches if len(sketch.shingles) >= _FEWEST_SHINGLES] or sketches
