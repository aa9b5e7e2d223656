"""Tokens, in any script."""

import re
import unicodedata

import regex

from gistmill.text.scripts import INVISIBLE, LATIN

_MANY_MARKS = regex.compile(r"(\p{M}{100})")
_TOKEN = regex.compile(r"\p{Han}|[[\p{L}\p{N}\p{M}]--\p{Han}]+", regex.V1)
# Latin text has the same tokens between spaces, once its punctuation is spaces. That is quicker.
_NOT_LATIN = re.compile(f"[^{LATIN}]")
# The table for `bytes.translate` also lowers ASCII's capitals.
_PUNCTUATION_TO_SPACE = bytes(c if c > 127 or chr(c).isalnum() else 32 for c in range(256)).lower()
_NON_ASCII_PUNCTUATION = re.compile("[\u00a0\u00a3\u00ab\u00b0\u00bb\u2010-\u2027\u20a0-\u20bf]")


def tokenize(text: str) -> list[str]:
    """ROUGE's tokens: lower-cased runs of letters and digits, and single Chinese characters."""
    if text.isascii():
        return text.encode().translate(_PUNCTUATION_TO_SPACE).decode().split()
    if _NOT_LATIN.search(text):
        composed = nfc(text)
        text = _NON_ASCII_PUNCTUATION.sub(" ", composed)
        if _NOT_LATIN.search(text):
            return _TOKEN.findall(composed.lower())  # punctuation decides how Σ is lowered
    return text.lower().encode().translate(_PUNCTUATION_TO_SPACE).decode().split()


def nfc(text: str) -> str:
    """The text in NFC. A long run of accents is split first, as sorting one is quadratic."""
    if unicodedata.is_normalized("NFC", text):
        return text
    return "".join(unicodedata.normalize("NFC", part) for part in _MANY_MARKS.split(text))


def encodable(text: str) -> str:
    """The text as a tagger or an encoder reads it: composed, visible, with no lone surrogate."""
    return nfc(visible(text)).encode(errors="replace").decode()


def visible(text: str) -> str:
    """The text without zero-width characters."""
    if not text.isascii():
        for character in INVISIBLE:  # quicker than a pattern
            text = text.replace(character, "")
    return text


def normalize(text: str) -> str:
    """The form in which texts are compared."""
    return nfc(visible(text)).lower()


def has_words(text: str) -> bool:
    """Whether there is anything to summarize. Such a text has a token.

    Having a token isn't enough: ROUGE counts a lone mark, as in "❤️", as one.
    """
    return text[:1].isalnum() or any(map(str.isalnum, text))
