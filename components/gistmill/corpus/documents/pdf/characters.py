"""Turns the codes that a PDF's fonts give into plain characters."""

import re
import unicodedata

from gistmill.corpus.documents.cues import MISENCODED
from gistmill.text.scripts import REPLACEMENT

_LIGATURES = range(0xFB00, 0xFB07)
_RADICALS = range(0x2F00, 0x2FD6)  # some fonts give them for the characters that look the same
_FULL_WIDTH = (*range(0xFF10, 0xFF1A), *range(0xFF21, 0xFF3B), *range(0xFF41, 0xFF5B))
_NO_UNICODE = (*range(0x20), *range(0x7F, 0xA0), *range(0xE000, 0xF900), 0xFFFE, 0xFFFF)

_PLAIN = {
    **{c: unicodedata.normalize("NFKC", chr(c)) for c in (*_LIGATURES, *_RADICALS, *_FULL_WIDTH)},
    **dict.fromkeys(_NO_UNICODE, REPLACEMENT),
    **dict.fromkeys(map(ord, "\u200b\ufeff"), ""),
    **str.maketrans(MISENCODED),
}
_SPACE_UNDER_ACCENT = re.compile(" (?=[\u0300-\u036f])")
_DECIMAL_POINT = re.compile(r"(?<=\d)．(?=\d)")


def plain(word: str) -> str:
    """The word with plain letters and digits. A glyph with no Unicode becomes `REPLACEMENT`."""
    if word.isascii() and word.isprintable():
        return word
    paired = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _DECIMAL_POINT.sub(".", _SPACE_UNDER_ACCENT.sub("", paired).translate(_PLAIN))
