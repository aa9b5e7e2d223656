"""What ROUGE's tokens leave out: capitals and punctuation."""

from functools import lru_cache
from itertools import pairwise

from gistmill.text.splitting import Sentence
from gistmill.text.words import encodable

# Stored models depend on this order. The marks of one string count as the same.
_MARKS = (
    ",，、",
    ".。",
    ":：",
    ";；",
    '"',
    "“「",
    "”」",
    "(（",
    ")）",
    "-–—",
    "?!？！",
    "'’",
    "%",
    "/",
)
_MARK_NUMBERS = {mark: number for number, marks in enumerate(_MARKS, 1) for mark in marks}
_MOST_CAPITALS = 2
SHAPE_COUNT = (1 + _MOST_CAPITALS) * (1 + len(_MARKS))


def spellings(sentence: Sentence) -> list[str]:
    """Each of its tokens as it is written, with the punctuation up to the next."""
    text = encodable(sentence.text)
    lowered, starts, end = text.lower(), [], 0
    for token in sentence.tokens:
        starts.append(start := max(lowered.find(token, end), end))
        end = start + len(token)
    return [text[start:stop].strip() for start, stop in pairwise([0, *starts[1:], len(text)])]


@lru_cache(maxsize=2**16)
def shape(spelling: str) -> int:
    """A number below SHAPE_COUNT, for its opening capitals and its closing mark."""
    capitals = sum(map(str.isupper, spelling[:_MOST_CAPITALS]))
    return capitals * (1 + len(_MARKS)) + _MARK_NUMBERS.get(spelling[-1:], 0)
