"""Any language that has no file of its own: no stop words or stems, and sentencex's sentences."""

from gistmill.text.languages.base import Language

_UNSPACED = {"ja", "km", "lo", "my", "th"}  # Japanese, Khmer, Lao, Burmese and Thai


def generic_language(code: str) -> Language:
    if code in _UNSPACED:
        # Of these, only Japanese has Han characters, which are a token each.
        return Language(code, spaced=False, longest_quote=150, token_pairs=code == "ja")
    return Language(code)
