"""The table of languages, and detection.

To add a language, write a file here that makes its `Language`, as en.py does, and list that in
`LANGUAGES`. base.py says what each field means. Facts of a script are in ../scripts.py.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache

import pycld2

from gistmill.errors import GistmillError, quoted
from gistmill.text.languages.base import Language
from gistmill.text.languages.en import ENGLISH
from gistmill.text.languages.generic import generic_language
from gistmill.text.languages.vi import VIETNAMESE
from gistmill.text.languages.zh import CHINESE
from gistmill.text.words import nfc, visible

LANGUAGES = (
    ENGLISH,
    VIETNAMESE,
    CHINESE,
)
SUPPORTED = tuple(language.code for language in LANGUAGES)
UNKNOWN = "und"

_CLD2_TO_ISO = {"iw": "he", "jw": "jv", "un": UNKNOWN}  # where the detector has codes of its own
_CODES_BY_NAME = {name.lower(): code for name, code in pycld2.LANGUAGES if len(code) == 2}
_KNOWN_CODES = {*_CODES_BY_NAME.values(), *_CLD2_TO_ISO.values(), *SUPPORTED, "nb"}
_SAMPLE_SIZE = 2000  # characters of each document that detection reads


@cache
def get_language(code: str) -> Language:
    """The language with this ISO 639-1 code. One that isn't in the table gets generic rules."""
    return LANGUAGES[SUPPORTED.index(code)] if code in SUPPORTED else generic_language(code)


def in_any_language(pattern_of: Callable[[Language], str]) -> str:
    """One regular expression that matches what any language's pattern does."""
    return f"(?:{'|'.join(filter(None, map(pattern_of, LANGUAGES))) or '(?!)'})"


def language_code(name: str) -> str:
    """The ISO 639-1 code for `en`, `EN`, `zh-CN` or `Vietnamese`."""
    base = re.split("[-_]", name.strip().lower())[0]
    code = _CODES_BY_NAME.get(base, base)
    if code not in _KNOWN_CODES:
        examples = ", ".join(SUPPORTED)
        raise GistmillError(f"{quoted(name)} is no language. Use an ISO 639-1 code: {examples}, …")
    return _CLD2_TO_ISO.get(code, code)


def detect_language(documents: Sequence[str]) -> str:
    """The ISO 639-1 code of the documents' language, or `UNKNOWN`."""
    sample = " ".join(text.lstrip()[:_SAMPLE_SIZE] for text in documents[:3])
    sample = " ".join(nfc(visible(sample)).split())
    if not sample.isprintable():  # CLD2 refuses control characters
        sample = "".join(filter(str.isprintable, sample))
    code = pycld2.detect(sample, isPlainText=True, bestEffort=True)[2][0][1].split("-")[0]
    return _CLD2_TO_ISO.get(code, code if len(code) == 2 else UNKNOWN)
