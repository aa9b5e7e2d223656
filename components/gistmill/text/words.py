"""Tokens, in any script."""

import re
import unicodedata

import regex

# Zero-width characters, the soft hyphen and the byte-order mark.
INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"

_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_TOKEN = regex.compile(r"\p{Han}|[[\p{L}\p{N}\p{M}]--\p{Han}]+", regex.V1)
# `re` is several times quicker, and agrees on Latin and Vietnamese letters and on punctuation.
_LATIN_TOKEN = re.compile(r"[^\W_]+")
_NOT_LATIN = re.compile(r"[^\x00-\u024f\u1e00-\u1eff\u2000-\u206f\u20a0-\u20bf]")


def tokenize(text: str) -> list[str]:
    """ROUGE's tokens: lower-cased runs of letters and digits, and single Chinese characters."""
    text = unicodedata.normalize("NFC", text).lower()
    return (_TOKEN if _NOT_LATIN.search(text) else _LATIN_TOKEN).findall(text)


def visible(text: str) -> str:
    """The text without the characters that take no room."""
    return text if text.isascii() else _INVISIBLE.sub("", text)


def normalize(text: str) -> str:
    """The form in which texts are compared."""
    return unicodedata.normalize("NFC", visible(text)).lower()


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))
