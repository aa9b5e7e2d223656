"""Sentence ends by sentencex, for a language that has no rules of its own here."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from gistmill.errors import GistmillError
from gistmill.text.languages.base import Language
from gistmill.text.scripts import CJK_STOPS

_WINDOW = 12_000  # characters

_OPENING = re.compile(r"""[“‘«「『(（"'](?:(?<!["'])|(?<!\S.)(?=\S))""")
_CLOSING = re.compile(r"""[”’»」』)）"']""")
_ITEM_NUMBER = re.compile(r"(?:\d{1,3}(?:\.\d{1,2})*|[IVX]{1,4})\.(?= )")
# sentencex ignores a stop that a digit or a lower-case letter follows, even a Japanese one.
_AFTER_WIDE_STOP = re.compile(f"([{CJK_STOPS}][”’」』]?)[0-9a-z]")


def sentencex_ends(block: str, language: Language, longest: int) -> Iterator[int]:
    """The offset after each sentence of one paragraph.

    sentencex keeps a quotation whole, so a stray mark can make pages one sentence. One of more
    than `longest` characters is therefore split again without its quotation marks.
    """
    # Misleading characters are replaced one for one, so that offsets hold. "A" is any capital.
    if number := _ITEM_NUMBER.match(block):
        block = number[0].replace(".", "_") + block[number.end() :]
    if not language.spaced:
        block = _AFTER_WIDE_STOP.sub(r"\1A", block)
    for start, end in pairwise(chain([0], _in_windows(block, language.code))):
        if end - start > longest:
            unquoted = _CLOSING.sub(" ", _OPENING.sub("A", block[start:end]))
            yield from (start + inner for inner in _in_windows(unquoted, language.code))
        else:
            yield end


def _in_windows(text: str, code: str) -> Iterator[int]:
    """A window at a time, because sentencex's time grows faster than its input."""
    start = 0
    while start < len(text):
        window = text[start : start + _WINDOW]
        ends = _ends(window, code)
        if start + len(window) < len(text):
            ends = ends[:-1] or [window.rfind(" ", _WINDOW // 4) + 1 or len(window)]
        yield from (start + end for end in ends)
        start += ends[-1]


def _ends(text: str, code: str) -> list[int]:
    import sentencex  # slow to load, so only a text that needs it pays

    try:
        found = sentencex.get_sentence_boundaries(code, text)
    except BaseException as error:
        # A panic in Rust is no Exception, and its class can't be imported.
        if type(error).__name__ != "PanicException":
            raise
        raise GistmillError(
            f"sentencex failed to split this text (language {code!r}) into sentences. "
            "Look for unusual characters near its stops."
        ) from error
    return [*(sentence["end_index"] for sentence in found[:-1]), len(text)]
