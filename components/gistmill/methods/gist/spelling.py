"""What the characters of a record say of its names and punctuation."""

import re
from collections.abc import Sequence

import numpy as np

MARKS = (",，", '"“”', "?？", ":：", "(（", ";；")
QUOTE = 1  # its place in those

_CAPITALS = "".join(filter(str.isupper, map(chr, range(0x2000))))
_CAPITALIZED = re.compile(rf"[{_CAPITALS}Ａ-Ｚ](?<=[\w,] .)\w*")  # inside a sentence
_KINDS = np.zeros(2**16, np.uint8)  # for each character, 1 + its place in MARKS
for _kind, _marks in enumerate(MARKS, 1):
    _KINDS[[*map(ord, _marks)]] = _kind


def names(texts: Sequence[str]) -> list[str]:
    """The words that have a capital inside a sentence, in lower case."""
    return [*map(str.lower, {*_CAPITALIZED.findall("\n".join(texts))})]


def marks(texts: Sequence[str], lengths: np.ndarray) -> np.ndarray:
    """MARKS × texts: how many each text has."""
    characters = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), "<i4")
    kinds = _KINDS.take(characters, mode="clip")
    [places] = (kinds > 0).nonzero()
    cells = lengths.cumsum().searchsorted(places, "right") * len(MARKS) + (kinds[places] - 1)
    return np.bincount(cells, minlength=len(texts) * len(MARKS)).reshape(len(texts), -1).T
