"""Finds sentences in a cleaned copy of the text, and maps them back to the original."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator

import regex
import sentencex

from gistmill.text.languages.base import Language
from gistmill.text.lines import blocks
from gistmill.text.words import INVISIBLE, has_words, visible

LONGEST = 3000  # characters; text with no sentence end is cut into pieces of this size
_LONGEST_QUOTE = 300
_WINDOW = 4 * LONGEST

_OPENING = re.compile(r"""[“‘«「『(（]|(?<!\S)["'](?=\S)""")
_CLOSING = re.compile(r"""[”’»」』)）"']""")
_UNCLEAN = regex.compile(rf"\P{{M}}\p{{M}}+|[{INVISIBLE}]")
_ODD_SPACE = re.compile(r"[\u00a0\u2000-\u200a\u202f\ud800-\udfff]")
_WRAP = re.compile(r"[\r\n\t]")
# sentencex reads on past a stop that a digit or a small letter follows, even a Chinese one.
_AFTER_WIDE_STOP = re.compile(r"([。！？][”’」』]?)[0-9a-z]")
_ITEM_NUMBER = re.compile(r"^(?:\d{1,3}(?:\.\d{1,2})*|[IVX]{1,4})\.(?= )")


def sentence_spans(text: str, language: Language) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence that has a word, without the space around it."""
    clean, original = _clean(text)
    for block_start, block_end in blocks(clean, language):
        block = clean[block_start:block_end]
        for start, end in _split(block, language):
            piece = block[start:end]
            if has_words(piece):
                start += len(piece) - len(piece.lstrip())
                end -= len(piece) - len(piece.rstrip())
                yield original(block_start + start), original(block_start + end)


def _split(block: str, language: Language) -> Iterator[tuple[int, int]]:
    block = _ITEM_NUMBER.sub(_hide_stops, block if block.isprintable() else _WRAP.sub(" ", block))
    if language.not_an_end:
        block = language.not_an_end.sub(_hide_stops, block)
    if not language.spaced:
        block = _AFTER_WIDE_STOP.sub(r"\1A", block)
    start = 0
    for end in _ends(block, language):
        while end - start > LONGEST:
            space = block.rfind(" ", start + LONGEST // 2, start + LONGEST)
            cut = space if space > 0 else start + LONGEST
            yield start, cut
            start = cut
        yield start, end
        start = end


def _ends(block: str, language: Language) -> Iterator[int]:
    """sentencex keeps a quotation whole, so a stray quote mark swallows pages. Split those."""
    start, longest = 0, _LONGEST_QUOTE if language.spaced else _LONGEST_QUOTE // 2
    for end in _boundaries(block, language):
        if end - start > longest:
            unquoted = _CLOSING.sub(" ", _OPENING.sub("A", block[start:end]))
            yield from (start + inner for inner in [*_boundaries(unquoted, language)][:-1])
        yield end
        start = end


def _boundaries(text: str, language: Language) -> Iterator[int]:
    """A window at a time, because sentencex's time grows faster than its input."""
    start = 0
    while start < len(text):
        window = text[start : start + _WINDOW]
        found = sentencex.get_sentence_boundaries(language.code, window)
        ends = [boundary["end_index"] for boundary in found[:-1]]
        if start + len(window) == len(text):
            ends.append(len(window))
        elif not ends:
            ends.append(window.rfind(" ", LONGEST) + 1 or len(window))
        yield from (start + end for end in ends)
        start += ends[-1]


def _hide_stops(match: re.Match[str]) -> str:
    return match[0].replace(".", "_").replace("．", "_")


def _clean(text: str) -> tuple[str, Callable[[int], int]]:
    """The text in NFC with plain spaces, and a map from its offsets to the original's."""
    if text.isascii():
        return text, int
    text = _ODD_SPACE.sub(" ", text)
    if unicodedata.is_normalized("NFC", text) and len(visible(text)) == len(text):
        return text, int
    offsets, shifts = [0], [0]

    def compose(match: regex.Match[str]) -> str:
        composed = unicodedata.normalize("NFC", visible(match[0]))
        shifts.append(shifts[-1] + len(match[0]) - len(composed))
        offsets.append(match.end() - shifts[-1])
        return composed

    clean = _UNCLEAN.sub(compose, text)
    return clean, lambda offset: offset + shifts[bisect_right(offsets, offset) - 1]
