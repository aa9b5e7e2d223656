"""The table of languages, and detection."""

import re
from collections.abc import Sequence
from functools import cache

import pycld2

from gistmill.errors import GistmillError
from gistmill.text.languages.base import Language
from gistmill.text.languages.en import ENGLISH
from gistmill.text.languages.vi import VIETNAMESE
from gistmill.text.languages.zh import CHINESE
from gistmill.text.words import nfc, visible

UNKNOWN = "und"

_LANGUAGES = {language.code: language for language in (ENGLISH, VIETNAMESE, CHINESE)}
SUPPORTED = tuple(_LANGUAGES)  # the codes of the languages that have rules of their own
_UNSPACED = {"ja", "km", "lo", "my", "th"}
_ISO_CODES = {"iw": "he", "jw": "jv", "un": UNKNOWN}  # where CLD2 has its own
_CODES = {name.lower(): code for name, code in pycld2.LANGUAGES if len(code) == 2}
_KNOWN = {*_CODES.values(), *_ISO_CODES.values(), "nb"}
_SAMPLE = 2000


@cache
def get_language(code: str) -> Language:
    if code in _LANGUAGES:
        return _LANGUAGES[code]
    if code in _UNSPACED:
        return Language(code, spaced=False, longest_quote=CHINESE.longest_quote, pairs=code == "ja")
    return Language(code)


def language_code(name: str) -> str:
    """The ISO 639-1 code for `en`, `EN`, `zh-CN` or `Vietnamese`."""
    base = re.split("[-_]", name.strip().lower())[0]
    code = _CODES.get(base, base)
    if code not in _KNOWN:
        raise GistmillError(f"{name!r} is no language. Use an ISO 639-1 code: en, vi, zh, …")
    return _ISO_CODES.get(code, code)


def detect_language(documents: Sequence[str]) -> str:
    sample = " ".join(text.lstrip()[:_SAMPLE] for text in documents[:3])
    sample = " ".join(nfc(visible(sample)).split())
    if not sample.isprintable():  # CLD2 refuses control characters
        sample = "".join(filter(str.isprintable, sample))
    code = pycld2.detect(sample, isPlainText=True, bestEffort=True)[2][0][1].split("-")[0]
    return _ISO_CODES.get(code, code if len(code) == 2 else UNKNOWN)
