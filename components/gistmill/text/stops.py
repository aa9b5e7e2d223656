"""Tells which stops end a sentence, by general rules and a language's `StopRules`."""

import re
from collections.abc import Iterator

from gistmill.text.languages.base import StopRules
from gistmill.text.scripts import (
    CLOSERS,
    HAN,
    HAN_ONE_TO_TEN,
    PLAIN_CAPITALS,
    STOPS,
    UNAMBIGUOUS_STOPS,
)

_MARK = f"[{re.escape(STOPS + CLOSERS)}]"
_MORE_MARKS = rf"""(?:{_MARK}++|["']| {_MARK}(?!\w)| ["'](?= ?[.,]|$)){{0,20}}"""
_BRACKET_CITATION = r" ?\[\d{1,3}(?:[-–,] ?\d{1,3}){0,20}\]"
# As in "found.[12]", "Lee. (2019)" and "found.12 The".
_CITATION = _BRACKET_CITATION + r"| \(\d{4}\)|(?<=[a-z]{4}\.)\d\d?(?= [A-Z]|$)"
# Tokenized text writes 25.000 as "25 . 000".
_NO_DECIMAL_POINT = r"(?<!\d\.(?=\d))(?<!\d \.(?= \d{3}\b))"
# Most stops stand between lower-case letters and a capital. Unless an abbreviation has that ending,
# they need no closer look.
_PLAIN = r"(?<=(?P<ending>[a-z]{3})\.)(?= [“‘]?[A-Z])"
# A stop, with the stops, closing marks and citations that follow it.
_STOP = re.compile(
    rf"(?P<marks>[{STOPS}]{_NO_DECIMAL_POINT}(?:{_PLAIN}|{_MORE_MARKS}))(?:{_CITATION}){{0,20}}"
)
_NEXT_WORD = re.compile(r"(?P<gap>\s*+(?:[-–—\"'“‘«(\[] ?){0,4})(?P<word>\w{1,30}|\S)")

_ENDINGS = tuple(STOPS)
_AFTER_A_STOP = f"{CLOSERS}\"' "
_CITED_ENDING = re.compile(rf"[{STOPS}]{_MORE_MARKS}(?:{_CITATION}){{1,20}}$")
_BRACKET_CITED_ENDING = re.compile(rf"[{STOPS}]{_MORE_MARKS}(?:{_BRACKET_CITATION}){{1,20}}$")
_LONGEST_CITED_ENDING = 100

_FULL_STOPS = frozenset([".", ".)", "．"])
_MID_SENTENCE_MARKS = frozenset(",;:，；：、》")
_UNAMBIGUOUS = re.compile(f"[{UNAMBIGUOUS_STOPS}]")
_ELLIPSIS = re.compile(r"(?:…|\. ?\.)\W?$")
_DASH_AND_SPEAKER = re.compile(r"(?<=[”’\"']) ?[-–—]{1,2} ?\w")
_HAN = re.compile(f"[{HAN}]")

_LONGEST_WORD = 20  # characters to look back
_LONGEST_UNLISTED_ABBREVIATION = 4  # letters
_WORD_BREAK = re.compile(rf"[^\w.]|\.\.+|[{HAN}_]")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]{1,2}")  # U.S, Ph.D, a.m
_SERIAL = re.compile(r"[A-Z_]{2}|[A-Z]\d")  # the start of a number such as WO 96/015
# What comes before the stop in "1.", "2.3.", "Step 4.", "IV." and "b.", or a Han numeral.
_ITEM_NUMBER = re.compile(
    rf"\s*[(（]?(?:(?:[{PLAIN_CAPITALS}][^\W\d]{{2,7}}\.? )?\d{{1,3}}(?:\.\d\d?)*"
    rf"|[IVX]{{1,4}}|[a-z]|[{HAN_ONE_TO_TEN}]{{1,3}}) ?"
)
_INLINE_ITEM = re.compile(r"(?:[:：] ?1|[;；] ?\d\d?)$")
_LONGEST_ADDRESS = 100  # characters on each side of a stop
_ADDRESS = re.compile(r"(?i)www\.|://|@|\.(?:com|net|org|gov|edu|vn|cn|io)\b|\w\.\w+[.(/]\w")


def is_ended(text: str, strict: bool = False) -> bool:
    """Whether it ends as a sentence does, unlike a heading.

    Closing marks and citations may follow the stop. If `strict`, a citation needs square brackets.
    """
    if text.rstrip(_AFTER_A_STOP).endswith(_ENDINGS):
        return True
    cited_ending = _BRACKET_CITED_ENDING if strict else _CITED_ENDING
    return bool(cited_ending.search(text[-_LONGEST_CITED_ENDING:]))


def sentence_ends(text: str, rules: StopRules) -> Iterator[int]:
    """The offset after each sentence of a paragraph, after `mask_enclosed_stops`."""
    start, listed_endings = 0, rules.listed_endings
    for stop in _STOP.finditer(text):
        ending = stop["ending"]
        if (ending and ending not in listed_endings) or _is_end(text, start, stop, rules):
            start = stop.end()
            yield start
    yield len(text)


def _is_end(text: str, start: int, stop: re.Match[str], rules: StopRules) -> bool:
    """Whether the sentence that began at `start` ends at this stop."""
    marks, (at, end) = stop["marks"], stop.span()
    if not (next_word := _NEXT_WORD.match(text, end)) or next_word["word"] in _MID_SENTENCE_MARKS:
        return False
    gap, following = next_word.groups()
    is_separated = " " in gap or _ends_without_space(text, at, following)
    if marks in _FULL_STOPS:
        return is_separated and _full_stop_is_end(text, start, at, gap, following, rules)
    if _DASH_AND_SPEAKER.match(text, end) or rules.after_quote_pattern.match(text, end):
        return False
    if _UNAMBIGUOUS.search(marks):
        return True
    if _ELLIPSIS.search(marks):
        is_leading = not text[start:at].strip()
        is_capital = following[0].isupper() and following not in rules.always_capitalized
        return not is_leading and (is_capital or bool(marks[-1] == "”" and _HAN.match(following)))
    if following.islower() and "“" not in gap:
        return is_separated and len(marks) == 1 and _is_lower_case(text, start)
    return is_separated


def _full_stop_is_end(
    text: str, start: int, at: int, gap: str, following: str, rules: StopRules
) -> bool:
    """Whether the word before it is neither an abbreviation nor an item's number."""
    before = text[max(at - _LONGEST_WORD, 0) : at]
    word = before.removesuffix(" ").rpartition(" ")[2]
    if not word.isalpha():
        word = _WORD_BREAK.split(word)[-1]
    if word in rules.before_name or word.rpartition(".")[2] in rules.before_name:  # PGS.TS
        return False
    if at - start < _LONGEST_WORD and _ITEM_NUMBER.fullmatch(text, start, at):
        return False
    if word.isdigit() and _INLINE_ITEM.search(before):
        return False
    if (
        word in rules.abbreviations
        or (word in rules.before_number and _is_number(following, word))
        or (not before.endswith(" ") and _is_initials(word))
    ):
        return bool(rules.ends_anyway_pattern.match(text, at))
    if following.islower() and gap == " " and 0 < len(word) <= _LONGEST_UNLISTED_ABBREVIATION:
        return _is_lower_case(text, start) and word.capitalize() not in rules.before_name
    return True


def _is_number(following: str, word: str) -> bool:
    return following[0].isdigit() or (word.istitle() and bool(_SERIAL.match(following)))


def _is_initials(word: str) -> bool:
    return word.isupper() if len(word) == 1 else bool(_INITIALS.fullmatch(word))


def _is_lower_case(text: str, start: int) -> bool:
    """Whether the sentence began with no capital, so that the next one needs none."""
    return text[start : start + 3].islower()


def _ends_without_space(text: str, at: int, following: str) -> bool:
    """Han text needs no space, and scraped text may have lost it, as in "closed.Ferries"."""
    if _HAN.match(text, max(at - 1, 0)):
        return not following.isascii() or text[at] in "!?"
    if _HAN.match(following):
        return text[at] in "!?"
    if len(following) < 2 or not following.istitle() or not following.isalpha():
        return False
    left = text[max(at - _LONGEST_ADDRESS, 0) : at].rpartition(" ")[2]
    right = text[at : at + _LONGEST_ADDRESS].partition(" ")[0]
    return not _ADDRESS.search(left + right)
