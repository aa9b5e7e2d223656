"""Pairs quotation marks and brackets, so that a short quotation or aside stays whole."""

import re
from functools import partial

STOPS = ".!?…。！？｡．؟।۔"
CLOSERS = "”’»」』)）]"

_BRACKETS = ("()", "（）", "[]", "【】", "《》", "「」", "『』", "«»")
_LETTER = "A-Za-z\u00c0-\u024f\u1e00-\u1eff"  # of a script with spaces

# Each of these patterns starts after the opening mark.
# A straight mark may open or close, which its neighbours tell. After a digit, it means inches.
_STRAIGHT_OPENS = rf'(?<![0-9{_LETTER}]")(?![,;:)]|[.!?] )(?:(?=\S)|(?<![^\s:]"))'
_OPENS_DOUBLE = rf'(?:(?<=“)|(?<="){_STRAIGHT_OPENS})'
_TIGHT_CLOSE = rf'(?<=[^\s:：])"(?![0-9{_LETTER}])'
_SPACED_CLOSE = r'(?<=[^:] )"(?![\w(\[])'
_CLOSES_DOUBLE = f"(?:”|{_TIGHT_CLOSE}|{_SPACED_CLOSE})"
_DOUBLE = rf'{_OPENS_DOUBLE}[^"“”]++{_CLOSES_DOUBLE}'

# A single mark is mostly an apostrophe, as in '90s, 'til and the members' families.
_ELIDED = r"\d|(?:em|til|till|cause|n|tis|twas|bout|round)\b"
_OPENS_SINGLE = rf"(?<=['‘])(?=\w)(?!(?i:{_ELIDED}))"
_APOSTROPHE = rf"(?<=[{_LETTER}0-9])['’](?=[{_LETTER}])"
_CLOSES_SINGLE = rf"(?:(?<=[,，{STOPS}])['’](?![{_LETTER}])|(?<=\S)['’](?=[,，{STOPS}]))"
_SINGLE = rf"{_OPENS_SINGLE}(?:[^'‘’]++|{_APOSTROPHE}){{1,200}}{_CLOSES_SINGLE}"


def _bracketed(pair: str) -> str:
    """A pattern for what follows an opening bracket. It may hold one more level."""
    opening, closing = map(re.escape, pair)
    other = rf"[^{opening}{closing}]"
    return rf"(?<={opening})(?:{other}++|{opening}{other}*+{closing}){{0,200}}{closing}"


# Starting with one set of characters is quickest.
_OPENING = re.escape("\"“'‘" + "".join(pair[0] for pair in _BRACKETS))
_PAIR = re.compile(
    rf"[{_OPENING}](?<![0-9{_LETTER}]['‘])"
    rf"(?:{'|'.join([_DOUBLE, _SINGLE, *map(_bracketed, _BRACKETS)])})"
)
_STOP = re.compile(f"[{STOPS}]")
_ENDING = f"{STOPS}{CLOSERS}\"' "
_CRIES = tuple("!?！？…")
_MID_SENTENCE_BRACKET = re.compile(r"(?:(?<=\w)|(?<=\w ))[(（]")
_CURLY = {'"': ("“", "”"), "“": ("“", "”"), "'": ("‘", "’"), "‘": ("‘", "’")}
_DEEPEST = 3  # long passages, one inside another


def masked(text: str, longest: int, depth: int = 0) -> str:
    """A copy of the same length, in which each quotation has curly marks.

    Between marks that are at most `longest` characters apart, only a final stop is left.
    """
    return _PAIR.sub(partial(_masked_pair, longest, depth), text)


def _masked_pair(longest: int, depth: int, pair: re.Match[str]) -> str:
    text = pair[0]
    opening, closing = _CURLY.get(text[0]) or (text[0], text[-1])
    inside = text[1:-1]
    if len(inside) > longest:
        inside = masked(inside, longest, depth + 1) if depth < _DEEPEST else inside
    elif inside.endswith(_CRIES) and _MID_SENTENCE_BRACKET.match(pair.string, pair.start()):
        inside = _STOP.sub("_", inside)  # as in "He beat (again!) Vale"
    elif _STOP.search(body := inside.rstrip(_ENDING)):
        inside = _STOP.sub("_", body) + inside[len(body) :]
    return opening + inside + closing
