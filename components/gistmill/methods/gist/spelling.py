"""What the characters of a record say of its names and punctuation."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class _Marks(NamedTuple):
    """The characters of each kind of punctuation mark."""

    commas: str = ",，"
    quotes: str = '"“”'
    question_marks: str = "?？"
    colons: str = ":："
    brackets: str = "(（"
    semicolons: str = ";；"


MARKS = _Marks()

_CAPITALS = "".join(filter(str.isupper, map(chr, range(0x2000))))
_CAPITALIZED = re.compile(rf" ([{_CAPITALS}Ａ-Ｚ](?<=[\w,] .)\w*)")  # inside a sentence
_KINDS = np.zeros(2**16, np.uint8)  # for each character, 1 + its place in MARKS, or 0
for _kind, _marks in enumerate(MARKS, 1):
    _KINDS[[*map(ord, _marks)]] = _kind


def names(texts: Sequence[str]) -> list[str]:
    """The words that have a capital inside one of the sentences `texts`, in lower case."""
    return [*map(str.lower, {*_CAPITALIZED.findall("\n".join(texts))})]


def marks(texts: Sequence[str], lengths: np.ndarray) -> np.ndarray:
    """MARKS × texts: how many of each kind each has. `lengths` are the texts', in characters."""
    characters = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), "<i4")
    kinds = _KINDS.take(characters, mode="clip")
    [offsets] = (kinds > 0).nonzero()
    text = lengths.cumsum().searchsorted(offsets, "right")  # of each mark
    counts = np.bincount(text * len(MARKS) + (kinds[offsets] - 1), None, len(texts) * len(MARKS))
    return counts.reshape(len(texts), -1).T
