"""Finds sentences in a cleaned copy of the text, and maps them back to the original."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import starmap

import regex

from gistmill.text.edits import Edit, EditedText
from gistmill.text.enclosures import mask_enclosed_stops
from gistmill.text.languages.base import Language
from gistmill.text.lines import BREAKS, blocks
from gistmill.text.other_languages import sentencex_ends
from gistmill.text.scripts import HAN, INVISIBLE, LATIN
from gistmill.text.stops import sentence_ends
from gistmill.text.words import has_words, nfc, visible

LONGEST = 3000  # characters; text with no sentence end is cut into pieces of this size

_UNCLEAN = regex.compile(rf"\p{{M}}+|[{INVISIBLE}]")
_MAYBE_UNCLEAN = re.compile(rf"[^{LATIN}\u2010-\u2027{HAN}]+")
_ODD_SPACE = re.compile(r"[\u00a0\u1680\u2000-\u200a\u202f\u205f\ud800-\udfff]")
_ODD_BREAKS = BREAKS.replace("\n", "")
_ODD_BREAK = re.compile(f"(?!\r\n)[{_ODD_BREAKS}]")
# These tell a wrapped line from a new paragraph, so they stay until the paragraphs are known.
_LAYOUT_SPACES = "\n\r\t\u3000"


def sentence_spans(text: str, language: Language) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence that has a word, without the space around it."""
    clean = cleaned(text)
    return starmap(clean.original_span, clean_spans(clean.text, language))


def clean_spans(text: str, language: Language) -> Iterator[tuple[int, int]]:
    """The same as `sentence_spans`, in a text that is `cleaned`."""
    for offset, block_end in blocks(text, language):
        block, done = text[offset:block_end], 0
        for end in _cut_long(block, _ends(block, language)):
            piece = block[done:end].lstrip()
            if has_words(piece):
                start = offset + end - len(piece)
                yield start, start + len(piece.rstrip())
            done = end


def _ends(block: str, language: Language) -> Iterable[int]:
    for space in _LAYOUT_SPACES:
        block = block.replace(space, " ")
    if language.stop_rules is None:
        return sentencex_ends(block, language, language.longest_quote)
    masked = mask_enclosed_stops(block, language.longest_quote)
    return sentence_ends(masked, language.stop_rules)


def _cut_long(block: str, ends: Iterable[int]) -> Iterator[int]:
    """These ends, and more between words wherever a sentence is too long."""
    start = 0
    for end in ends:
        while end - start > LONGEST:
            space = block.rfind(" ", start + LONGEST // 2, start + LONGEST)
            start = space if space > 0 else start + LONGEST
            yield start
        yield end
        start = end


def cleaned(text: str) -> EditedText:
    """The text in NFC, with plain spaces and line ends, and no invisible characters."""
    if any(line_break in text for line_break in _ODD_BREAKS):
        text = _ODD_BREAK.sub("\n", text)
    unusual = "" if text.isascii() else "".join(_MAYBE_UNCLEAN.findall(text))
    if _ODD_SPACE.search(unusual):
        text = _ODD_SPACE.sub(" ", text)
    return EditedText(text, _compositions(text) if _UNCLEAN.search(unusual) else ())


def _compositions(text: str) -> Iterator[Edit]:
    """Edits that join each letter to its accents, and drop invisible characters."""
    done = 0
    for match in _UNCLEAN.finditer(text):
        start, end = match.span()
        if match[0] not in INVISIBLE and start > done:
            start -= 1  # the letter under the marks
        yield start, end, _composed(text[start:end])
        done = end


@lru_cache(maxsize=256)
def _composed(letter: str) -> str:
    return nfc(visible(letter))
