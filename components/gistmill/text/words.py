"""Tokens, in any script."""

import re
import unicodedata

import regex

# Zero-width characters, the soft hyphen and the byte-order mark.
INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
# ASCII, and Latin and Vietnamese letters. A text of these is in NFC.
LATIN = "\x00-\x7f\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u1e00-\u1eff"

_MANY_MARKS = regex.compile(r"(\p{M}{100})")
_TOKEN = regex.compile(r"\p{Han}|[[\p{L}\p{N}\p{M}]--\p{Han}]+", regex.V1)
# Latin text has the same tokens between spaces, once its punctuation is blanked. That is quicker.
_NOT_LATIN = re.compile(f"[^{LATIN}]")
_BLANKED = bytes(c if c > 127 or chr(c).isalnum() else 32 for c in range(256)).lower()
_PUNCTUATION = re.compile("[\u00a0\u00a3\u00ab\u00b0\u00bb\u2010-\u2027\u20a0-\u20bf]")


def tokenize(text: str) -> list[str]:
    """ROUGE's tokens: lower-cased runs of letters and digits, and single Chinese characters."""
    if text.isascii():
        return text.encode().translate(_BLANKED).decode().split()
    if _NOT_LATIN.search(text):
        text = _PUNCTUATION.sub(" ", composed := nfc(text))
        if _NOT_LATIN.search(text):
            return _TOKEN.findall(composed.lower())  # punctuation bears on a final sigma
    return text.lower().encode().translate(_BLANKED).decode().split()


def nfc(text: str) -> str:
    """An endless run of accents is taken in parts, as sorting it takes quadratic time."""
    if unicodedata.is_normalized("NFC", text):
        return text
    return "".join(unicodedata.normalize("NFC", part) for part in _MANY_MARKS.split(text))


def encodable(text: str) -> str:
    """The text as a tagger or an encoder reads it: composed, visible, with no lone surrogate."""
    return nfc(visible(text)).encode(errors="replace").decode()


def visible(text: str) -> str:
    """The text without the characters that take no room."""
    if not text.isascii():
        for character in INVISIBLE:  # quicker than a pattern
            text = text.replace(character, "")
    return text


def normalize(text: str) -> str:
    """The form in which texts are compared."""
    return nfc(visible(text)).lower()


def has_words(text: str) -> bool:
    """Whether there is anything to summarize. Such a text has a token.

    A token alone doesn't show it, because ROUGE takes a lone mark, as in "❤️", for one.
    """
    return text[:1].isalnum() or any(map(str.isalnum, text))
