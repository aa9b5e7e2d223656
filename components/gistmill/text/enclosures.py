"""Pairs quotation marks and brackets, so that a short quotation or aside stays whole."""

import re
from functools import partial

from gistmill.text.languages import in_any_language
from gistmill.text.scripts import BRACKETS, CLOSERS, LATIN_LETTERS, STOPS

# Each of these patterns starts after the opening mark.
# A straight mark opens or closes, depending on its neighbours. After a digit, it is inches.
_STRAIGHT_OPENS = rf'(?<![0-9{LATIN_LETTERS}]")(?![,;:)]|[.!?] )(?:(?=\S)|(?<![^\s:]"))'
_OPENS_DOUBLE = rf'(?:(?<=“)|(?<="){_STRAIGHT_OPENS})'
_TIGHT_CLOSE = rf'(?<=[^\s:：])"(?![0-9{LATIN_LETTERS}])'
_SPACED_CLOSE = r'(?<=[^:] )"(?![\w(\[])'
_CLOSES_DOUBLE = f"(?:”|{_TIGHT_CLOSE}|{_SPACED_CLOSE})"
_DOUBLE = rf'{_OPENS_DOUBLE}[^"“”]++{_CLOSES_DOUBLE}'

# A single mark is mostly an apostrophe, as in '90s, 'til and the members' families.
_ELIDED = rf"\d|{in_any_language(lambda language: language.elisions)}\b"
_OPENS_SINGLE = rf"(?<=['‘])(?=\w)(?!(?i:{_ELIDED}))"
_APOSTROPHE = rf"(?<=[{LATIN_LETTERS}0-9])['’](?=[{LATIN_LETTERS}])"
_CLOSES_SINGLE = rf"(?:(?<=[,，{STOPS}])['’](?![{LATIN_LETTERS}])|(?<=\S)['’](?=[,，{STOPS}]))"
_SINGLE = rf"{_OPENS_SINGLE}(?:[^'‘’]++|{_APOSTROPHE}){{1,200}}{_CLOSES_SINGLE}"


def _bracketed(pair: str) -> str:
    """A pattern for what follows an opening bracket. It may hold one more level."""
    opening, closing = map(re.escape, pair)
    other = rf"[^{opening}{closing}]"
    return rf"(?<={opening})(?:{other}++|{opening}{other}*+{closing}){{0,200}}{closing}"


# Starting with one set of characters is quickest.
_OPENING = re.escape("\"“'‘" + "".join(pair[0] for pair in BRACKETS))
_PAIR = re.compile(
    rf"[{_OPENING}](?<![0-9{LATIN_LETTERS}]['‘])"
    rf"(?:{'|'.join([_DOUBLE, _SINGLE, *map(_bracketed, BRACKETS)])})"
)
_STOP = re.compile(f"[{STOPS}]")
_ENDING = f"{STOPS}{CLOSERS}\"' "
_EMPHATIC = tuple("!?！？…")
_MID_SENTENCE_BRACKET = re.compile(r"(?:(?<=\w)|(?<=\w ))[(（]")
_CURLY = {'"': ("“", "”"), "“": ("“", "”"), "'": ("‘", "’"), "‘": ("‘", "’")}
_MAX_DEPTH = 3  # of long quotations, one inside another


def mask_enclosed_stops(text: str, longest: int, depth: int = 0) -> str:
    """A copy of the same length, in which each quotation has curly marks.

    Between marks that are at most `longest` characters apart, each stop but a final one becomes
    an underscore, so that no sentence ends there.
    """
    return _PAIR.sub(partial(_mask_pair, longest, depth), text)


def _mask_pair(longest: int, depth: int, pair: re.Match[str]) -> str:
    text = pair[0]
    opening, closing = _CURLY.get(text[0]) or (text[0], text[-1])
    inside = text[1:-1]
    if len(inside) > longest:
        inside = mask_enclosed_stops(inside, longest, depth + 1) if depth < _MAX_DEPTH else inside
    elif inside.endswith(_EMPHATIC) and _MID_SENTENCE_BRACKET.match(pair.string, pair.start()):
        inside = _STOP.sub("_", inside)  # as in "He beat (again!) Vale"
    elif _STOP.search(body := inside.rstrip(_ENDING)):
        inside = _STOP.sub("_", body) + inside[len(body) :]
    return opening + inside + closing
