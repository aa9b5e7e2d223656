"""Finds sentences in a cleaned copy of the text, and maps them back to the original."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter

import regex
import sentencex

from gistmill.text.languages.base import Language
from gistmill.text.lines import blocks
from gistmill.text.words import INVISIBLE, LATIN, has_words, nfc, visible

LONGEST = 3000  # characters; text with no sentence end is cut into pieces of this size
_LONGEST_QUOTE = 300
_WINDOW = 4 * LONGEST
_END = itemgetter("end_index")

_OPENING = re.compile(r"""[“‘«「『(（"'](?:(?<!["'])|(?<!\S.)(?=\S))""")
_CLOSING = re.compile(r"""[”’»」』)）"']""")
_UNCLEAN = regex.compile(rf"\p{{M}}+|[{INVISIBLE}]")
_MAYBE_UNCLEAN = re.compile(rf"[^{LATIN}\u2010-\u2027\u4e00-\u9fff]+")
_ODD_SPACE = re.compile(r"[\u00a0\u2000-\u200a\u202f\ud800-\udfff]")
# sentencex reads on past a stop that a digit or a small letter follows, even a Chinese one.
_AFTER_WIDE_STOP = re.compile(r"([。！？][”’」』]?)[0-9a-z]")
_ITEM_NUMBER = re.compile(r"(?:\d{1,3}(?:\.\d{1,2})*|[IVX]{1,4})\.(?= )")


def sentence_spans(text: str, language: Language) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence that has a word, without the space around it."""
    clean, original = _clean(text)
    for offset, block_end in blocks(clean, language):
        block, start = clean[offset:block_end], 0
        for end in _ends(_prepared(block, language), language):
            piece = block[start:end].lstrip()
            if has_words(piece):
                start = offset + end - len(piece)
                yield original(start), original(start + len(piece.rstrip()))
            start = end


def _prepared(block: str, language: Language) -> str:
    """A copy of the same length, without what would mislead sentencex."""
    block = block.replace("\n", " ").replace("\r", " ").replace("\t", " ")
    if number := _ITEM_NUMBER.match(block):
        block = number[0].replace(".", "_") + block[number.end() :]
    if language.not_an_end:
        block = language.not_an_end.sub("_", block)
    return block if language.spaced else _AFTER_WIDE_STOP.sub(r"\1A", block)


def _ends(block: str, language: Language) -> Iterator[int]:
    """sentencex keeps a quotation whole, so a stray quote mark swallows pages. Split those."""
    start, longest = 0, _LONGEST_QUOTE if language.spaced else _LONGEST_QUOTE // 2
    for end in _boundaries(block, language):
        if end - start > longest:
            unquoted = _CLOSING.sub(" ", _OPENING.sub("A", block[start:end]))
            for before, after in pairwise([0, *_boundaries(unquoted, language)]):
                yield from _cuts(block, start + before, start + after)
        else:
            yield end
        start = end


def _cuts(block: str, start: int, end: int) -> Iterator[int]:
    """The ends of a sentence's pieces: one, unless it is too long."""
    while end - start > LONGEST:
        space = block.rfind(" ", start + LONGEST // 2, start + LONGEST)
        start = space if space > 0 else start + LONGEST
        yield start
    yield end


def _boundaries(text: str, language: Language) -> Iterable[int]:
    if len(text) > _WINDOW:
        return _in_windows(text, language)
    found = sentencex.get_sentence_boundaries(language.code, text)
    return [*map(_END, found[:-1]), len(text)]


def _in_windows(text: str, language: Language) -> Iterator[int]:
    """A window at a time, because sentencex's time grows faster than its input."""
    start = 0
    while start < len(text):
        window = text[start : start + _WINDOW]
        ends = [*_boundaries(window, language)]
        if start + len(window) < len(text):
            ends = ends[:-1] or [window.rfind(" ", LONGEST) + 1 or len(window)]
        yield from (start + end for end in ends)
        start += ends[-1]


@lru_cache(maxsize=256)
def _composed(letter: str) -> str:
    return nfc(visible(letter))


def _clean(text: str) -> tuple[str, Callable[[int], int]]:
    """The text in NFC with plain spaces, and a map from its offsets to the original's."""
    rare = "" if text.isascii() else "".join(_MAYBE_UNCLEAN.findall(text))
    if _ODD_SPACE.search(rare):
        text = _ODD_SPACE.sub(" ", text)
    if not _UNCLEAN.search(rare):
        return text, int
    parts, done, offsets, shifts = [], 0, [0], [0]
    for match in _UNCLEAN.finditer(text):
        start, end = match.span()
        if match[0] not in INVISIBLE and start > done:
            start -= 1  # the letter under the marks
        composed = _composed(text[start:end])
        parts += [text[done:start], composed]
        shifts.append(shifts[-1] + end - start - len(composed))
        offsets.append((done := end) - shifts[-1])
    clean = "".join([*parts, text[done:]])
    return clean, lambda offset: offset + shifts[bisect_right(offsets, offset) - 1]
